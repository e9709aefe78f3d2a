"""Every position of a finished match. Each process caches the recently viewed ones."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

from games.matches.reveal import reveal_games
from games.matches.snapshots import HasSeats
from games.models import Match, MatchEvent, Seat
from games.models.faces import told_apart
from games.rules import Cards, Game, Turn, View, view
from games.table import words

KEPT = 64


class Position(NamedTuple):
    table: View  # A spectator's view. The move history is stored once, in Replay.turns.
    hands: tuple[Cards, ...]
    absent: frozenset[int]  # The seats whose players have left.


@dataclass(frozen=True, slots=True, eq=False)
class Replay(HasSeats):
    """A finished match's positions. Threads share it, so never modify it or its models."""

    match: Match
    seats: tuple[Seat, ...]
    turns: tuple[Turn, ...]
    moved_by: tuple[str, ...]
    positions: tuple[Position, ...] = field(repr=False)  # Indexed by the number of moves made.

    @property
    def last(self) -> int:
        return len(self.turns)

    @property
    def playable_until(self) -> int:
        """The last position in which a move could be made."""
        return self.last - (self.positions[-1].table.turn is None)

    @property
    def names(self) -> tuple[str, ...]:
        """The players' names by seat, without "(guest)" unless two names would then be the same."""
        return words.in_sentences(seat.name for seat in self.seats)

    @property
    def winners(self) -> list[str]:
        return [name for name, seat in zip(self.names, self.seats, strict=True) if seat.place == 1]

    def view(self, moves: int) -> View:
        table = self.positions[moves].table
        turn = None if moves == self.last else table.turn
        return replace(table, history=self.turns[:moves], turn=turn)

    def view_of(self, seat: int, moves: int) -> View:
        """What the seat could see after this many moves."""
        return replace(self.view(moves), seat=seat, hand=self.positions[moves].hands[seat])


def load(match: Match) -> Replay:
    """The match's replay, from the cache if possible. Raises NotOver if it is unfinished."""
    return _build_replay(match, match.code, match.version)


@lru_cache(maxsize=KEPT)
def _build_replay(match: Match, code: str, version: int) -> Replay:
    """`code` and `version` are only cache keys: Match instances compare by primary key alone."""
    games, moved_by = reveal_games(match)
    seats = tuple(told_apart(Seat.objects.filter(match_id=match.pk).select_related("user")))
    return replay_of(games, moved_by, match, seats, _absences(match, seats))


def replay_of(
    games: Iterable[Game],
    moved_by: tuple[str, ...],
    match: Match,
    seats: tuple[Seat, ...],
    absences: Mapping[int, frozenset[int]],
) -> Replay:
    absent, positions = frozenset[int](), []
    for moves, game in enumerate(games):
        absent = absences.get(moves, absent)
        positions.append(Position(replace(view(game, None), history=()), game.hands, absent))
    return Replay(
        match=match,
        seats=seats,
        turns=game.history,
        moved_by=moved_by,
        positions=tuple(positions),
    )


def _absences(match: Match, seats: tuple[Seat, ...]) -> dict[int, frozenset[int]]:
    """Map each move number at which a player left or returned to the seats absent from then on."""
    absences, absent = {}, frozenset[int]()
    for event in MatchEvent.objects.filter(match_id=match.pk):
        if event.kind == MatchEvent.Kind.LEFT and event.seat is not None:
            absent |= {event.seat}
        elif event.kind == MatchEvent.Kind.RETURNED:
            absent -= {event.seat}
        gone = {seats[index].pk for index in absent}
        companions = {seat.index for seat in seats if seat.companion_of_id in gone}
        absences[event.after_move] = absent | companions
    return absences
