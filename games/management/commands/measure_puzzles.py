from argparse import ArgumentParser
from collections import Counter
from random import Random
from statistics import median
from typing import Any

from django.core.management import BaseCommand
from tqdm import tqdm

from games.bots import Level, choose_move
from games.bots.arguments import add_seed, at_least
from games.bots.measures.intervals import share
from games.bots.measures.puzzles import lead_in_playouts
from games.bots.puzzles.shipped import shipped


class Command(BaseCommand):
    help = "Measure the shipped puzzles: against the normal bot, and in fresh playouts."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--puzzles", type=at_least(1), default=100, help="how many to play out (default: 100)"
        )
        parser.add_argument(
            "--playouts", type=at_least(1), default=1000, help="for each move (default: 1000)"
        )
        add_seed(parser)

    def handle(self, *, puzzles: int, playouts: int, seed: int, **options: Any) -> None:
        rng, every = Random(seed), [shipped()[number] for number in range(len(shipped()))]
        for name, counts in {
            "difficulty": Counter(puzzle.difficulty.name.lower() for puzzle in every),
            "theme": Counter(puzzle.theme.value for puzzle in every),
            "seats": Counter(str(len(puzzle.view.pigs)) for puzzle in every),
        }.items():
            listed = ", ".join(f"{key}: {count}" for key, count in sorted(counts.items()))
            self.stdout.write(f"by {name}: {listed}")

        solved = sum(one.is_right(choose_move(Level.NORMAL, one.view, rng)) for one in every)
        self.stdout.write(f"normal solves {solved} of {len(every)}, {solved / len(every):.1%}")

        sample = rng.sample(every, min(puzzles, len(every)))
        leads = [
            lead_in_playouts(puzzle, playouts=playouts, seed=rng.getrandbits(64))
            for puzzle in tqdm(sample, unit="puzzle", leave=False, disable=None)
        ]
        best = sum(lead > 0 for lead in leads)
        self.stdout.write(
            f"the answer is best in {playouts} fresh playouts: {best} of {len(leads)}, "
            f"{share(best, len(leads)):.1%}\n"
            f"its lead: median {median(leads):.1%}, smallest {min(leads):.1%}"
        )
