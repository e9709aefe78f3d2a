from argparse import ArgumentParser
from pathlib import Path
from random import Random
from typing import Any

from django.core.management import BaseCommand, CommandError
from tqdm import tqdm

from games.bots.arguments import add_seed, at_least
from games.bots.puzzles import files
from games.bots.puzzles.journal import Journal
from games.bots.puzzles.making import Maker, TooFewCandidates
from games.bots.puzzles.scouting import candidates_of_a_game
from games.rules import SEAT_COUNTS


class Command(BaseCommand):
    help = "Find puzzles in self-play, prove them by playouts, and save them as a set."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--output",
            type=Path,
            required=True,
            metavar="FILE",
            help="proofs are kept in FILE.proofs, so a second run goes on where the first stopped",
        )
        parser.add_argument(
            "--weeks", type=at_least(1), default=110, help="of daily puzzles (default: 110)"
        )
        parser.add_argument(
            "--pool-weeks",
            type=at_least(1),
            default=60,
            help="the pool's size, in weeks of 7 puzzles (default: 60)",
        )
        parser.add_argument(
            "--games", type=at_least(1), default=1500, help="for each size (default: 1500)"
        )
        add_seed(parser)

    def handle(
        self, *, output: Path, weeks: int, pool_weeks: int, games: int, seed: int, **options: Any
    ) -> None:
        if output.is_dir() or not output.parent.is_dir():
            raise CommandError(f"{output} is not a file in a folder that exists")
        rng = Random(seed)
        candidates = [
            candidate
            for seats in SEAT_COUNTS
            for number in tqdm(range(games), f"{seats} seats", unit="game")
            for candidate in candidates_of_a_game(seats, f"{seed}:{seats}:{number}")
        ]
        rng.shuffle(candidates)
        maker = Maker(candidates, Journal(output.with_name(f"{output.name}.proofs")), rng)
        try:
            made = [maker.week() for _ in tqdm(range(weeks + pool_weeks), "weeks")]
        except TooFewCandidates:
            raise CommandError("these games hold too few puzzles: raise --games") from None
        # Rare puzzle themes are used up by the first weeks made, so shuffle to spread them out.
        rng.shuffle(made)
        puzzles = [puzzle for week in made for puzzle in week]
        files.save(output, daily=puzzles[: 7 * weeks], pool=puzzles[7 * weeks :])

        self.stdout.write(f"{7 * weeks} daily puzzles and {7 * pool_weeks} more are in {output}")
