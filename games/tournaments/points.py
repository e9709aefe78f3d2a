"""Pure functions that calculate points and standings. Players are identified by integers."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

# A point is 60 parts, so up to six winners split it exactly, in integers (faster than Fraction).
PARTS = 60


class Finish(NamedTuple):
    """How one seat ended its match."""

    place: int | None  # The finishing position (1 is a win), or None if nobody won.
    has_left: bool
    muddy: int
    pigs: int
    came: bool = True  # False if the player left the whole match to a bot.


class Standing(NamedTuple):
    player: int
    rank: int  # Players tied on points and on both tie-breakers share a rank.
    points: Fraction
    muddy_share: Fraction
    opponents_points: Fraction
    rounds: int


def table_points(finishes: Sequence[Finish]) -> list[Fraction]:
    """Split a pot of one point per seat among the winners. Players who left get nothing.

    If nobody won, the pot goes to the remaining players with the most muddy pigs.
    """
    return [_as_points(parts) for parts in _table_parts(finishes)]


@lru_cache(maxsize=1024)
def _as_points(parts: int) -> Fraction:
    return Fraction(parts, PARTS)


def _table_parts(finishes: Sequence[Finish]) -> list[int]:
    stayed = [finish for finish in finishes if not finish.has_left]
    most_mud = max((finish.muddy for finish in stayed), default=0)

    def scores(finish: Finish) -> bool:
        return finish.place == 1 if finish.place else finish.muddy == most_mud

    prize = len(finishes) * PARTS // (sum(map(scores, stayed)) or 1)
    return [prize if scores(one) and not one.has_left else 0 for one in finishes]


def standings(players: Iterable[int], tables: Sequence[Mapping[int, Finish]]) -> list[Standing]:
    """Rank `players`, best first. Others in `tables` are unranked, but count in tie-breaks."""
    tallies: dict[int, _Tally] = defaultdict(_Tally)
    ranked = list(players)
    for table in tables:
        parts = _table_parts(list(table.values()))
        for (player, finish), won in zip(table.items(), parts, strict=True):
            tallies[player].add(finish, won)
    for table in tables:
        everyone = sum(tallies[player].points for player in table)
        for player in table:
            tallies[player].opponents_points += everyone - tallies[player].points

    merits = {player: tallies[player].merit for player in ranked}
    ranked.sort(key=merits.__getitem__, reverse=True)
    ranks: dict[tuple[Fraction, ...], int] = {}
    return [
        Standing(one, ranks.setdefault(merits[one], position), *merits[one], tallies[one].rounds)
        for position, one in enumerate(ranked, 1)
    ]


@dataclass
class _Tally:
    points: int = 0  # `points` and `opponents_points` are in 60ths of a point (see `PARTS`).
    opponents_points: int = 0
    muddy: int = 0
    pigs: int = 0
    rounds: int = 0

    def add(self, finish: Finish, won: int) -> None:
        self.points += won
        # A player who left gets no credit for muddy pigs, because a bot finished their match.
        self.muddy += 0 if finish.has_left else finish.muddy
        self.pigs += finish.pigs
        self.rounds += 1

    @property
    def merit(self) -> tuple[Fraction, Fraction, Fraction]:
        muddy_share = Fraction(self.muddy, self.pigs or 1)
        return _as_points(self.points), muddy_share, _as_points(self.opponents_points)
