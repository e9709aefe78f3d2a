from argparse import ArgumentParser
from collections.abc import Sequence

from django.core.management import CommandError

from games.rules import SEAT_COUNTS, Ruleset


def add_seats(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--seats",
        type=int,
        nargs="+",
        choices=SEAT_COUNTS,
        help="the table sizes (default: all of the ruleset's)",
    )


def table_sizes(ruleset: Ruleset, asked: Sequence[int] | None) -> Sequence[int]:
    sizes = ruleset.seat_counts
    if not set(asked or ()) <= set(sizes):
        raise CommandError(f"the {ruleset.name} game has {sizes[0]} to {sizes[-1]} seats")
    return asked or sizes
