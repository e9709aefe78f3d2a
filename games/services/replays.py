"""A finished match as all its positions. The log is folded once; each process keeps the recent."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

from accounts.models import User
from games.models import Match, MatchEvent, Seat
from games.rules import Cards, Turn, View, view
from games.services.reveal import reveal

KEPT = 64


class Position(NamedTuple):
    table: View  # A spectator's, without the history, which all positions share.
    hands: tuple[Cards, ...]
    absent: frozenset[int]  # The seats whose players have left.


@dataclass(frozen=True, slots=True, eq=False)
class Replay:
    """Shared between threads: nobody changes it, or the rows in it."""

    match: Match
    seats: tuple[Seat, ...]
    turns: tuple[Turn, ...]
    moved_by: tuple[str, ...]
    positions: tuple[Position, ...] = field(repr=False)  # By the number of moves made.

    @property
    def last(self) -> int:
        return len(self.turns)

    def view(self, moves: int) -> View:
        table = self.positions[moves].table
        turn = None if moves == self.last else table.turn
        return replace(table, history=self.turns[:moves], turn=turn)

    def seat_of(self, user: User | None) -> Seat | None:
        return next((seat for seat in self.seats if user and seat.user_id == user.pk), None)


def load(match: Match) -> Replay:
    """Raises NotOver."""
    return _folded(match, match.code, match.version)


@lru_cache(maxsize=KEPT)
def _folded(match: Match, code: str, version: int) -> Replay:
    """A match is equal to itself at any version, so the key names the version too."""
    record = reveal(match)
    seats = tuple(Seat.objects.filter(match_id=match.pk).select_related("user"))
    absences, absent, positions = _absences(match, seats), frozenset[int](), []
    for moves, game in enumerate(record.games()):
        absent = absences.get(moves, absent)
        positions.append(Position(replace(view(game, None), history=()), game.hands, absent))
    return Replay(
        match=match,
        seats=seats,
        turns=tuple(Turn(made.seat, made.move) for made in record.moves),
        moved_by=tuple(made.by or "" for made in record.moves),
        positions=tuple(positions),
    )


def _absences(match: Match, seats: Sequence[Seat]) -> dict[int, frozenset[int]]:
    """Who was away after each move at which that changed, worked back from the end."""
    seat_of: dict[int | None, int] = {seat.user_id: seat.index for seat in seats if seat.user_id}
    absent = frozenset(seat.index for seat in seats if seat.has_left)
    absences, handed_over = {match.move_count: absent}, None
    for event in MatchEvent.objects.filter(match_id=match.pk).reverse():
        absences.setdefault(event.after_move, absent)
        # Whoever has no seat at the end is a guest who handed theirs over later.
        if (seat := seat_of.get(event.user_id, handed_over)) is None:
            continue
        if event.kind == MatchEvent.Kind.SEAT_HANDED_OVER:
            handed_over = seat
        elif event.kind == MatchEvent.Kind.LEFT:
            absent -= {seat}
        elif event.kind == MatchEvent.Kind.RETURNED:
            absent |= {seat}
    return absences
