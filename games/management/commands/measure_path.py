from argparse import ArgumentParser
from collections import Counter
from statistics import median
from typing import Any

from django.core.management import BaseCommand

from games.bots.arguments import add_seed, at_least
from games.stages import MOST_STARS, PLAYER
from games.stages.challenges import CHALLENGES
from games.stages.trials import tries


class Command(BaseCommand):
    help = "Measure how the normal bot fares in each challenge of the farm path."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--tries", type=at_least(1), default=2000, help="for each stage (default: 2000)"
        )
        add_seed(parser)

    def handle(self, *, seed: int, **options: Any) -> None:
        count = options["tries"]
        self.stdout.write("stage  1 star  2 stars  3 stars  moves")
        for challenge in CHALLENGES:
            stars, moves = Counter[int](), []
            for games in tries(challenge, count=count, seed=seed):
                stars.update(range(1, challenge.stars(games) + 1))
                moves.append(sum(game.turn == PLAYER for game in games[:-1]))
            shares = "".join(f"{stars[star] / count:9.0%}" for star in range(1, MOST_STARS + 1))
            self.stdout.write(f"{challenge.number:4}{shares}{median(moves):7.0f}")
