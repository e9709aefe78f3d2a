from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from khouki_site import environment
from khouki_site.operations.backups import BackupFailed
from khouki_site.operations.restoring import RestoreFailed, restore


class Command(BaseCommand):
    help = "Restore a backup into this site's database, SQLite or PostgreSQL."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)
        parser.add_argument(
            "--replace", action="store_true", help="set the site's present data aside"
        )

    def handle(self, *, file: Path, replace: bool, **options: Any) -> None:
        try:
            key, replaced = restore(file, replace=replace)
        except (RestoreFailed, BackupFailed) as error:
            raise CommandError(error) from None
        if replaced:
            self.stdout.write(f"The data from before is in {replaced}")
        self.stdout.write(f"Restored {file}")
        if environment.text("KHOUKI_SECRET_KEY", key) != key:
            self.stderr.write(
                "KHOUKI_SECRET_KEY is not the backup's key. Unset it, or everyone is signed out."
            )
