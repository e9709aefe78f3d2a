from argparse import ArgumentParser
from collections import Counter
from typing import Any

from django.core.management import BaseCommand, CommandError
from tqdm import tqdm

from games.bots import Level
from games.bots.arena import play_games
from games.bots.arguments import LEVEL_NAMES, add_seed, at_least
from games.bots.measures.intervals import share
from games.rules import SEAT_COUNTS


class Command(BaseCommand):
    help = "Play bots against each other, and print each seat's win rate and its interval."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "levels",
            metavar="LEVEL",
            nargs="+",
            choices=LEVEL_NAMES,
            help=f"one for each seat: {', '.join(LEVEL_NAMES)}",
        )
        parser.add_argument("--games", type=at_least(1), default=1000, help="default: 1000")
        add_seed(parser)

    def handle(self, *, levels: list[str], games: int, seed: int, **options: Any) -> None:
        if len(levels) not in SEAT_COUNTS:
            raise CommandError(
                f"name {SEAT_COUNTS[0]} to {SEAT_COUNTS[-1]} levels, one for each seat, "
                "as in: arena expert normal"
            )
        played = play_games([Level(name) for name in levels], games=games, seed=seed)
        watched = tqdm(played, total=games, unit="game", leave=False, disable=None)
        wins = Counter(game.winner for game in watched)

        self.stdout.write(f"games: {games}, seed: {seed}, par: {1 / len(levels):.1%}")
        self.stdout.write("seat  level     wins  rate (95% interval)")
        for seat, name in enumerate(levels):
            self.stdout.write(f"{seat:4}  {name:6} {wins[seat]:7}  {share(wins[seat], games):.1%}")
        if wins[None]:
            self.stdout.write(f"stopped by the move limit: {wins[None]}")
