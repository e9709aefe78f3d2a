import os
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from tqdm import tqdm

from games.bots.arguments import add_ruleset, add_seed, at_least
from games.bots.learning import weights
from games.bots.learning.training import train
from games.management.sizes import add_seats, table_sizes
from games.rules import RULESETS


class Command(BaseCommand):
    help = "Train the expert's and the review's networks from self-play."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--output",
            metavar="FOLDER",
            type=Path,
            required=True,
            help="games/bots/weights replaces the networks in use",
        )
        add_seats(parser)
        parser.add_argument(
            "--games", type=at_least(1), default=300_000, help="for each size (default: 300000)"
        )
        add_ruleset(parser)
        add_seed(parser)

    def handle(
        self, *, output: Path, seats: list[int] | None, games: int, seed: int, **options: Any
    ) -> None:
        ruleset = RULESETS[options["ruleset"]]
        sizes = table_sizes(ruleset, seats)
        folder = self.writable_folder(Path(output))
        for size in sizes:
            with tqdm(desc=f"{size} seats", total=games, unit="game") as bar:
                networks = train(
                    seats=size, games=games, seed=seed, progress=bar.update, ruleset=ruleset
                )
            weights.save(networks, size, folder, ruleset)
            self.stdout.write(f"Saved the networks for {size} seats in {folder}.")

    def writable_folder(self, folder: Path) -> Path:
        """Create and check the output folder first, so a bad path cannot waste a training run."""
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise CommandError(f"cannot make the folder {folder}: {error.strerror}") from None
        if not os.access(folder, os.W_OK):
            raise CommandError(f"cannot write to {folder}")
        return folder
