"""Points and standings. Pure functions: a player is any number."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple


class Finish(NamedTuple):
    """How one seat ended its match."""

    place: int | None  # None if the match had no winner.
    has_left: bool
    muddy: int
    pigs: int


class Standing(NamedTuple):
    player: int
    rank: int  # Players who are level on all three counts share one.
    points: Fraction
    muddy_share: Fraction
    opponents_points: Fraction
    rounds: int


def table_points(finishes: Sequence[Finish]) -> list[Fraction]:
    """A point for each seat, shared by the winners or, with none, by the muddiest who stayed."""
    stayed = [finish for finish in finishes if not finish.has_left]
    most_mud = max((finish.muddy for finish in stayed), default=0)

    def scores(finish: Finish) -> bool:
        return finish.place == 1 if finish.place else finish.muddy == most_mud

    prize = Fraction(len(finishes), sum(map(scores, stayed)) or 1)
    return [prize if scores(one) and not one.has_left else Fraction() for one in finishes]


def standings(players: Iterable[int], tables: Sequence[Mapping[int, Finish]]) -> list[Standing]:
    """These players, best first. The tables may also hold others, who count only as opponents."""
    tallies = {player: _Tally() for player in players}
    ranked = list(tallies)
    for table in tables:
        points = table_points(list(table.values()))
        for (player, finish), won in zip(table.items(), points, strict=True):
            tallies.setdefault(player, _Tally()).add(finish, won)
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
    points: Fraction = Fraction()
    opponents_points: Fraction = Fraction()
    muddy: int = 0
    pigs: int = 0
    rounds: int = 0

    def add(self, finish: Finish, won: Fraction) -> None:
        self.points += won
        self.muddy += 0 if finish.has_left else finish.muddy  # That mud is a bot's work.
        self.pigs += finish.pigs
        self.rounds += 1

    @property
    def merit(self) -> tuple[Fraction, Fraction, Fraction]:
        return self.points, Fraction(self.muddy, self.pigs or 1), self.opponents_points
