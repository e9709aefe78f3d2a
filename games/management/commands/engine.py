import json
import sys
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from games.bots import Level
from games.bots.arguments import LEVEL_NAMES
from games.bots.protocol import BadView, answer


class Command(BaseCommand):
    help = "Read one view a line from standard input, and answer each with a bot's move."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--level", required=True, choices=LEVEL_NAMES)

    def handle(self, *, level: str, **options: Any) -> None:
        first_error = None
        for number, line in enumerate(sys.stdin.buffer, start=1):
            if not line.strip():
                continue
            try:
                self.stdout.write(answer(line, Level(level)))
            except BadView as error:
                # Reply to invalid input too, or the calling program would wait for ever.
                self.stdout.write(json.dumps({"error": str(error)}))
                first_error = first_error or f"line {number}: {error}"
            self.stdout.flush()
        if first_error:
            raise CommandError(first_error)
