from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from khouki_site import environment
from khouki_site.operations.restoring import RestoreFailed, restore


class Command(BaseCommand):
    help = "Restore a backup into this site's database, SQLite or PostgreSQL."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)
        parser.add_argument(
            "--replace", action="store_true", help="set the site's present data aside"
        )
        parser.add_argument(
            "--old-site-stopped",
            action="store_true",
            help="the site was stopped before this backup, and has not run since: matches play on",
        )

    def handle(self, *, file: Path, replace: bool, old_site_stopped: bool, **options: Any) -> None:
        try:
            key, report = restore(file, replace=replace, old_site_stopped=old_site_stopped)
        except RestoreFailed as error:
            raise CommandError(error) from None
        self.stdout.write("\n".join(report))
        if environment.text("KHOUKI_SECRET_KEY", key) != key:
            self.stderr.write(
                "KHOUKI_SECRET_KEY is not the backup's key. Unset it, or everyone is signed out."
            )
        elif key != settings.SECRET_KEY:
            self.stdout.write(
                "The secret key is now the backup's. If you changed that key on purpose after the "
                "backup, change it again."
            )
