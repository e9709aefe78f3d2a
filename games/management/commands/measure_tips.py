from argparse import ArgumentParser
from itertools import islice
from random import Random
from statistics import fmean
from typing import Any

from django.core.management import BaseCommand
from tqdm import tqdm

from games.bots.arguments import add_seed, at_least
from games.bots.measures.intervals import mean
from games.bots.measures.tips import chances_with_and_without
from games.bots.tips import Tip


class Command(BaseCommand):
    help = "Measure what each tip on strategy is worth, by paired playouts."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--positions", type=at_least(2), default=300, help="for each tip (default: 300)"
        )
        parser.add_argument(
            "--playouts", type=at_least(1), default=100, help="for each move (default: 100)"
        )
        add_seed(parser)

    def handle(self, *, positions: int, playouts: int, seed: int, **options: Any) -> None:
        for tip in Tip:
            pairs = chances_with_and_without(tip, playouts, Random(f"{seed}:{tip}"))
            sample = list(tqdm(islice(pairs, positions), tip, positions, leave=False, disable=None))
            following, otherwise = map(fmean, zip(*sample, strict=True))
            gain = mean([good - bad for good, bad in sample])
            self.stdout.write(f"{tip}: wins {following:.0%}, not {otherwise:.0%}; {gain:+.1%}")
