from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from khouki_site.operations import backups, starting


class Command(BaseCommand):
    help = "Back up the database and the secret key, while matches go on."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file",
            metavar="FILE",
            type=Path,
            nargs="?",
            help="without it, the backup joins the daily ones in the data folder",
        )

    def handle(self, *, file: Path | None, **options: Any) -> None:
        starting.ensure_database_answers()
        try:
            self.stdout.write(str(backups.make(file)))
        except backups.BackupFailed as error:
            raise CommandError(error) from None
