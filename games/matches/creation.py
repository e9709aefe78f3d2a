"""Creating a match and dealing its cards. Every match is created here."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from accounts.models import User
from games.matches import pace, seating
from games.matches.changes import Change, changing
from games.models import Match, Origin, Seed
from games.rules import FairShuffle, Game, seed_hash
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
) -> Iterator[Change]:
    """Create an empty match for the caller to seat players in. An exception rolls it back."""
    match = Match(origin=origin, size=size, public=public, clock=clock)
    if host:
        match.host_id = host.pk
    if previous:
        match.previous_id, match.ruleset = previous.pk, previous.ruleset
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
    all_registered = all(seat.user and seat.user.is_registered for seat in change.seats)
    Seed.objects.create(match_id=change.match.pk, secret=seed)
    change.game = Game.deal(seats=size, first=first, shuffle=FairShuffle(seed))
    change.set(
        state=Match.State.PLAYING,
        size=size,
        first=first,
        seed_hash=seed_hash(seed),
        rated=change.match.policy.rated and all_registered,
        clock=None if change.is_solo else change.match.clock,
        shared_phone=change.has_companions,
        started_at=change.now,
        turn_started_at=change.now,
    )


def new_seed() -> bytes:
    return secrets.token_bytes(SEED_BYTES)
