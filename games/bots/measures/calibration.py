"""Checks the review's calibration: players given a 70% chance should win 70% of the time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from random import Random
from statistics import fmean
from typing import NamedTuple

from games.bots.arena import play_game
from games.bots.levels import Level
from games.bots.review import onlooker
from games.rules import Ruleset

# `widest_gap` ignores bins that hold less than this share of the forecasts, as they are noisy.
SMALLEST_SHARE = 0.02


class Forecast(NamedTuple):
    chance: float
    won: bool


class Tenth(NamedTuple):
    number: int  # The index of the probability bin: 0 covers 0-10%, and 9 covers 90-100%.
    share: float
    predicted: float
    won: float

    @property
    def gap(self) -> float:
        return abs(self.predicted - self.won)


def forecasts_of_a_game(seats: int, rng: Random, ruleset: Ruleset) -> Iterator[Forecast]:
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
