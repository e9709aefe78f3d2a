"""Bot matches that start from a given position: practice from a replay, and farm path stages."""

from dataclasses import dataclass, field, replace
from itertools import count, pairwise
from random import SystemRandom
from typing import NamedTuple, Self

from django.db import transaction
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from games.bots import Level
from games.matches import creation, pace, seating, statements
from games.matches.changes import Change
from games.matches.reveal import reveal
from games.matches.tables import ensure_may_host
from games.models import Match, Origin, Seat, Seed
from games.rules import FairShuffle, Game, Turn
from games.rules.record import Record
from games.rules.redeal import redealt
from games.rules.shuffle import ListedShuffle
from khouki_site.common.refusals import Invalid, Refused


class NothingLeftToPlay(Refused):
    reason = _("The game is over at this move. Step back, and play on from there.")


class Bot(NamedTuple):
    level: Level
    number: int


@dataclass(frozen=True)
class Start:
    """The position that a match starts from, and the moves that lead to it.

    Build it outside any transaction: on SQLite, replaying moves in one would hold up all matches.
    """

    record: Record
    game: Game = field(repr=False)
    bots: tuple[Bot | None, ...]  # By seat. The player's seat has None.

    @classmethod
    def after(cls, record: Record, *, bots: tuple[Bot | None, ...]) -> Self:
        return cls(record, record.replay(), bots)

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
        return cls.after(record, bots=_bots_around(match, seat))


@transaction.atomic
def play_on(*, user: User, start: Start) -> Match:
    ensure_may_host(user)
    return create(user=user, start=start, origin=Origin.PRACTICE)


def create(*, user: User, start: Start, origin: Origin, stage_number: int | None = None) -> Match:
    """Store the match and the moves before `start`.

    The caller must first lock the user's row, and check that they are allowed to play.
    """
    record, secret = start.record, creation.new_seed()
    on_turn = [*(made.seat for made in record.moves), start.game.turn]
    with creation.creating(
        origin=origin, host=user, size=len(start.bots), ruleset=record.ruleset
    ) as change:
        for bot in start.bots:
            if bot:
                seating.add_seat(change, bot=bot.level.value, bot_number=bot.number)
            else:
                seating.seat_person(change, user)
        Seed.objects.create(match_id=change.match.pk, secret=secret, piles=record.piles)
        _take_over_moves(change, record)
        change.game = replace(start.game, shuffle=ListedShuffle(record.piles, FairShuffle(secret)))
        change.set(
            state=Match.State.PLAYING,
            stage_number=stage_number,
            first=record.first,
            extra_moves=sum(one == other for one, other in pairwise(on_turn)),
            fast_bots=pace.likes_fast_bots(user),
            started_at=change.now,
            turn_started_at=change.now,
        )
    return change.match


def _bots_around(match: Match, own: int) -> tuple[Bot | None, ...]:
    """Bots keep their seats, and normal bots replace the other people."""
    seats = list(Seat.objects.filter(match=match.pk))
    taken = {seat.bot_number for seat in seats if seat.index != own and seat.bot == Level.NORMAL}
    stand_ins = (Bot(Level.NORMAL, number) for number in count(1) if number not in taken)

    def bot_at(seat: Seat) -> Bot:
        return Bot(Level(seat.bot), seat.bot_number) if seat.bot else next(stand_ins)

    return tuple(None if seat.index == own else bot_at(seat) for seat in seats)


def _take_over_moves(change: Change, record: Record) -> None:
    moves = (Turn(made.seat, made.move) for made in record.moves)
    statements.insert_moves(change.match.pk, moves, at=change.now)
    change.moved_by = ("",) * len(record.moves)
    change.set(move_count=len(record.moves), practice_from=len(record.moves))
