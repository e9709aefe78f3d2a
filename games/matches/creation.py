"""Creating a match and dealing its cards. Every match is created here."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from accounts.models import User
from games import ratings
from games.matches import pace, seating
from games.matches.changes import Change, changing
from games.matches.refusals import WrongSize
from games.models import Match, Origin, Seed
from games.rules import CLASSIC, FairShuffle, Game, Ruleset, seed_hash
from games.rules.shuffle import SEED_BYTES
from khouki_site.common.models import SiteControls


@contextmanager
def creating(
    *,
    origin: Origin,
    size: int,
    host: User | None = None,
    public: bool = False,
    clock: int | None = None,
    previous: Match | None = None,
    ruleset: Ruleset | None = None,
) -> Iterator[Change]:
    """Create an empty match for the caller to seat players in. An exception rolls it back.

    The ruleset defaults to the previous match's, or to classic if there is no previous match.
    """
    ruleset = ruleset or (previous.rules if previous else CLASSIC)
    if size not in ruleset.seat_counts:
        raise WrongSize
    match = Match(origin=origin, size=size, public=public, clock=clock, ruleset=ruleset.name)
    if host:
        match.host_id = host.pk
    if previous:
        match.previous_id = previous.pk
    with transaction.atomic():
        match.save()
        with changing(match.pk) as change:
            yield change


def deal(change: Change) -> None:
    SiteControls.current().ensure_matches_may_start()
    if not change.is_solo or change.has_companions:
        seating.end_searches(change)
    if change.is_alone_with_bots and (user := change.people[0].user):
        change.set(fast_bots=pace.likes_fast_bots(user))
    seed, size = new_seed(), len(change.seats)
    first = next((seat.index for seat in change.seats if seat.youngest), secrets.randbelow(size))
    keeps_others_waiting = not change.is_solo or change.match.policy.part_of_a_round
    Seed.objects.create(match_id=change.match.pk, secret=seed)
    ruleset = change.match.rules
    change.game = Game.deal(seats=size, first=first, shuffle=FairShuffle(seed), ruleset=ruleset)
    change.set(
        state=Match.State.PLAYING,
        size=size,
        first=first,
        seed_hash=seed_hash(seed),
        rated=change.match.policy.rated
        and ruleset == CLASSIC
        and ratings.may_be_rated(change.seats),
        clock=change.match.clock if keeps_others_waiting else None,
        shared_phone=change.has_companions,
        started_at=change.now,
        turn_started_at=change.now,
    )


def new_seed() -> bytes:
    return secrets.token_bytes(SEED_BYTES)
