from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import connection
from tqdm import tqdm

from accounts.models import User
from games.bots.arguments import add_seed, at_least
from games.demo import filling
from games.demo.slow_matches import MOST_A_PLAYER

ADVICE = "Point KHOUKI_DATA_DIR at a new folder, or DATABASE_URL at an empty database."


class Command(BaseCommand):
    help = "Fill an empty database with made-up players and finished matches."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--players", type=at_least(2), default=100, help="default: 100")
        parser.add_argument("--matches", type=at_least(0), default=1000, help="default: 1000")
        parser.add_argument(
            "--slow", type=at_least(0), default=0, help="slow matches that wait for a move"
        )
        add_seed(parser)

    def handle(self, *, players: int, matches: int, slow: int, seed: int, **options: Any) -> None:
        if settings.PUBLIC_URL:
            raise CommandError("KHOUKI_PUBLIC_URL is set, so this looks like a real site.")
        if slow > MOST_A_PLAYER * players:
            raise CommandError(f"--slow can be at most {MOST_A_PLAYER} times --players.")
        try:
            if User._meta.db_table in connection.introspection.table_names():
                filling.ensure_empty()  # Check first, so that a database in use is not migrated.
            call_command("migrate", interactive=False, verbosity=0)
            with tqdm(total=matches, unit="match", leave=False, disable=None) as bar:

                def advance(stored: int) -> None:
                    bar.update(stored)
                    if bar.n == matches:
                        bar.set_description("Working out the ratings")

                filling.fill(
                    players=players, matches=matches, slow_matches=slow, seed=seed, progress=advance
                )
        except filling.CannotFill as error:
            raise CommandError(f"{error} {ADVICE}") from None
        self.stdout.write(f"Made up {players} players and {matches + slow} matches.")
