import json
import sys
from argparse import ArgumentParser
from io import BufferedReader
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from games.rules import BadRecord
from games.rules.files import read_file, read_lines
from games.rules.record import position


class Command(BaseCommand):
    help = "Check a game record against the rules, and print the position that it reaches."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)
        parser.add_argument("--lines", action="store_true", help="FILE holds one record a line")

    def handle(self, *, file: Path, lines: bool, **options: Any) -> None:
        try:
            with Path(file).open("rb") as opened:
                if not lines:
                    self.stdout.write(json.dumps(position(read_file(opened).replay())))
                elif not self.check_lines(opened):
                    sys.exit(1)
        except BadRecord as error:
            raise CommandError(error) from None
        except OSError as error:
            raise CommandError(f"cannot read {file}: {error.strerror}") from None

    def check_lines(self, file: BufferedReader) -> bool:
        all_good, empty = True, True
        for result in read_lines(file):
            empty = False
            if isinstance(result, BadRecord):
                all_good = False
                self.stdout.write(json.dumps({"error": result.reason, "move": result.move}))
            else:
                self.stdout.write(json.dumps(position(result.replay())))
        if empty:
            self.stderr.write(f"{file.name} holds no records.")
        return all_good
