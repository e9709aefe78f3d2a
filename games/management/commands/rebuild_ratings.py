from typing import Any

from django.core.management import BaseCommand

from games import ratings


class Command(BaseCommand):
    help = "Work out all ratings again from the ledger."
    requires_system_checks = []

    def handle(self, **options: Any) -> None:
        self.stdout.write(f"Ratings rebuilt from {ratings.rebuild()} ledger entries.")
