"""Whether a seat that the graph gives 70% goes on to win 70% of the time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from random import Random
from statistics import fmean
from typing import NamedTuple

from games.bots.arena import play_game
from games.bots.levels import Level
from games.bots.review import onlooker
from games.rules import Ruleset

# A tenth with fewer of the forecasts than this is too noisy to hold against the graph.
SMALLEST_SHARE = 0.02


class Forecast(NamedTuple):
    chance: float
    won: bool


class Tenth(NamedTuple):
    number: int  # 0 holds the chances below 10%.
    share: float
    predicted: float
    won: float

    @property
    def gap(self) -> float:
        return abs(self.predicted - self.won)


def forecasts_of_a_game(seats: int, rng: Random, ruleset: Ruleset) -> Iterator[Forecast]:
    """Every seat's chance at every position of a fresh game among experts, but the last."""
    *games, last = play_game([Level.EXPERT] * seats, rng, ruleset)
    for game in games:
        for seat, chance in enumerate(onlooker.chances(game).tolist()):
            yield Forecast(chance, won=seat == last.winner)


def tenths(forecasts: Iterable[Forecast]) -> list[Tenth]:
    groups: defaultdict[int, list[Forecast]] = defaultdict(list)
    for forecast in forecasts:
        groups[min(int(forecast.chance * 10), 9)].append(forecast)
    total = sum(map(len, groups.values()))
    return [
        Tenth(
            number,
            share=len(group) / total,
            predicted=fmean(forecast.chance for forecast in group),
            won=fmean(forecast.won for forecast in group),
        )
        for number, group in sorted(groups.items())
    ]


def widest_gap(table: Iterable[Tenth]) -> float:
    return max(tenth.gap for tenth in table if tenth.share >= SMALLEST_SHARE)
