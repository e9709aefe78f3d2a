"""Practice matches, which continue against bots from a position in a finished match."""

from dataclasses import dataclass, replace
from itertools import count, pairwise
from random import SystemRandom
from typing import Self

from django.db import transaction
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from games.bots import Level
from games.matches import creation, pace, seating, statements
from games.matches.changes import Change
from games.matches.reveal import reveal
from games.matches.tables import ensure_may_host
from games.models import Match, Origin, Seat, Seed
from games.rules import FairShuffle, move_to_json
from games.rules.record import Record
from games.rules.redeal import redealt
from games.rules.shuffle import ListedShuffle
from khouki_site.common.refusals import Invalid, Refused


class NothingLeftToPlay(Refused):
    reason = _("The game is over at this move. Step back, and play on from there.")


@dataclass(frozen=True)
class Start:
    """A practice match's starting position. Cards hidden from `seat` are reshuffled."""

    record: Record
    seat: int
    seats: tuple[Seat, ...]  # The seats of the original match.

    @classmethod
    def at(cls, match: Match, *, moves: int, seat: int) -> Self:
        """Build the position after `moves` moves. Raises NotOver, Invalid or NothingLeftToPlay."""
        record = reveal(match)
        if not (0 <= moves <= len(record.moves) and 0 <= seat < len(record.players)):
            raise Invalid
        if moves == len(record.moves) and record.replay().over:
            raise NothingLeftToPlay
        # The finished match's seed is public, so redeal the hidden cards without using it.
        record = redealt(record, moves=moves, seat=seat, rng=SystemRandom())
        return cls(record, seat, tuple(Seat.objects.filter(match=match.pk)))


def play_on(*, user: User, start: Start) -> Match:
    """Start a practice match. Bots keep their seats, and normal-level bots replace other people."""
    record, secret = start.record, creation.new_seed()
    # Replay first: on SQLite, a long transaction would block moves in every other match.
    game = replace(record.replay(), shuffle=ListedShuffle(record.piles, FairShuffle(secret)))
    on_turn = [*(made.seat for made in record.moves), game.turn]
    with transaction.atomic():
        ensure_may_host(user)
        with creation.creating(
            origin=Origin.PRACTICE, host=user, size=len(start.seats), ruleset=record.ruleset
        ) as change:
            _fill_seats(change, user, start)
            Seed.objects.create(match_id=change.match.pk, secret=secret, piles=record.piles)
            _take_over_moves(change, record)
            change.game = game
            change.set(
                state=Match.State.PLAYING,
                first=record.first,
                extra_moves=sum(one == other for one, other in pairwise(on_turn)),
                fast_bots=pace.likes_fast_bots(user),
                started_at=change.now,
                turn_started_at=change.now,
            )
    return change.match


def _fill_seats(change: Change, user: User, start: Start) -> None:
    staying = (seat for seat in start.seats if seat.index != start.seat)
    taken = {seat.bot_number for seat in staying if seat.bot == Level.NORMAL}
    free = (number for number in count(1) if number not in taken)
    for seat in start.seats:
        if seat.index == start.seat:
            seating.seat_person(change, user)
        elif seat.bot:
            seating.add_seat(change, bot=seat.bot, bot_number=seat.bot_number)
        else:
            seating.add_seat(change, bot=Level.NORMAL.value, bot_number=next(free))


def _take_over_moves(change: Change, record: Record) -> None:
    moves = ((made.seat, move_to_json(made.move)) for made in record.moves)
    statements.insert_moves(change.match.pk, moves, at=change.now)
    change.moved_by = ("",) * len(record.moves)
    change.set(move_count=len(record.moves), practice_from=len(record.moves))
