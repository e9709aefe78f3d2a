from argparse import ArgumentParser
from collections.abc import Callable, Iterable, Iterator
from random import Random
from statistics import fmean
from typing import Any, TypeVar

from django.core.management import BaseCommand
from tqdm import tqdm

from games.bots import Level
from games.bots.arguments import add_ruleset, add_seed, at_least
from games.bots.measures.calibration import (
    SMALLEST_SHARE,
    forecasts_of_a_game,
    tenths,
    widest_gap,
)
from games.bots.measures.intervals import mean, share
from games.bots.measures.mistakes import cost_in_playouts, decisions_of_a_game
from games.bots.measures.scores import scores_of_a_game
from games.bots.reasons import reason_for
from games.bots.review import LuckBand, SkillBand
from games.management.sizes import add_seats, table_sizes
from games.rules import RULESETS, Ruleset

T = TypeVar("T")


class Command(BaseCommand):
    help = "Measure the review on fresh games of every table size."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("figure", choices=["calibration", "mistakes", "scores"])
        parser.add_argument(
            "--games", type=at_least(1), default=500, help="for each size (default: 500)"
        )
        parser.add_argument(
            "--mistakes", type=at_least(1), default=200, help="how many to play out (default: 200)"
        )
        parser.add_argument(
            "--playouts", type=at_least(1), default=1000, help="for each move (default: 1000)"
        )
        add_seats(parser)
        add_ruleset(parser)
        add_seed(parser)

    def handle(self, *, figure: str, games: int, seed: int, **options: Any) -> None:
        self.games, self.rng = games, Random(seed)
        self.ruleset = RULESETS[options["ruleset"]]
        self.sizes = table_sizes(self.ruleset, options["seats"])
        match figure:
            case "calibration":
                self.calibration()
            case "mistakes":
                self.mistakes(options["mistakes"], options["playouts"])
            case "scores":
                self.scores()

    def calibration(self) -> None:
        for seats in self.sizes:
            table = tenths(self.gather(forecasts_of_a_game, seats))
            self.stdout.write(f"{seats} seats\n  tenth   share  predicted     won")
            for number, held, predicted, won in table:
                self.stdout.write(f"  {number / 10:5.0%} {held:7.1%} {predicted:10.1%} {won:7.1%}")
            self.stdout.write(
                f"  widest gap in a tenth that holds {SMALLEST_SHARE:.0%}: {widest_gap(table):.1%}"
            )

    def mistakes(self, count: int, playouts: int) -> None:
        flagged, moves = [], 0
        for seats in self.sizes:
            judged = list(self.gather(decisions_of_a_game, seats))
            found = [(seen, decision) for seen, decision in judged if decision.better]
            self.stdout.write(f"{seats} seats: flagged {len(found) / len(judged):.1%} of the moves")
            flagged += found
            moves += len(judged)
        self.stdout.write(f"in all: flagged {len(flagged)} of {moves}, {len(flagged) / moves:.1%}")
        if not flagged:
            return
        reasons = [reason_for(seen, one.better, one.move) for seen, one in flagged if one.better]
        specific = sum(reason is not None and reason.is_specific for reason in reasons)
        self.stdout.write(
            f"with a specific reason: {specific}, {share(specific, len(reasons)):.1%}; "
            f"with none: {reasons.count(None)}"
        )
        sample = self.rng.sample(flagged, min(count, len(flagged)))
        costs = [
            cost_in_playouts(seen, decision, playouts=playouts, seed=self.rng.getrandbits(64))
            for seen, decision in tqdm(sample, unit="mistake", leave=False, disable=None)
        ]
        worse = sum(cost > 0 for cost in costs)
        claimed = fmean(decision.cost for _, decision in sample)
        self.stdout.write(
            f"worse in {playouts} paired playouts: {worse} of {len(sample)}, "
            f"{share(worse, len(sample)):.1%}\n"
            f"mean cost: {claimed:.1%} by the review, {fmean(costs):.1%} in the playouts"
        )

    def scores(self) -> None:
        by_size = {seats: list(self.gather(scores_of_a_game, seats)) for seats in self.sizes}
        for level in Level:
            own = {
                seats: [score for played, score in scored if played is level]
                for seats, scored in by_size.items()
            }
            scores = [score for of_a_size in own.values() for score in of_a_size]
            self.stdout.write(f"{level}: {len(scores)} seats")
            self.write_mean("luck", [score.luck for score in scores], "+.2%")
            self.write_bands(LuckBand, [score.luck_band for score in scores])
            self.write_mean("skill", [score.skill for score in scores], ".1f")
            self.write_bands(SkillBand, [score.skill_band for score in scores])
            for seats, of_a_size in own.items():
                self.write_mean(f"skill at {seats}", [score.skill for score in of_a_size], ".1f")

    def write_mean(self, name: str, values: Iterable[float | None], spec: str) -> None:
        known = [value for value in values if value is not None]
        self.stdout.write(f"  {name}: {format(mean(known), spec) if known[1:] else 'too few'}")

    def write_bands(self, bands: Iterable[T], found: list[T]) -> None:
        shares = (f"{band} {found.count(band) / len(found):.0%}" for band in bands if found)
        self.stdout.write(f"    {', '.join(shares)}")

    def gather(
        self, from_a_game: Callable[[int, Random, Ruleset], Iterable[T]], seats: int
    ) -> Iterator[T]:
        for _ in tqdm(range(self.games), f"{seats} seats", unit="game", leave=False, disable=None):
            yield from from_a_game(seats, self.rng, self.ruleset)
