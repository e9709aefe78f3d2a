from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable

from games.bots.levels import Level
from games.rules import CLASSIC, RULESETS

LEVEL_NAMES = [level.value for level in Level]
MOST_SECONDS = 3600


def at_least(smallest: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not text.isdecimal() or int(text) < smallest:
            raise ArgumentTypeError(f"{text!r} is not a whole number from {smallest}")
        return int(text)

    return whole_number


def seconds(text: str) -> float:
    try:
        if 0 < float(text) <= MOST_SECONDS:
            return float(text)
    except ValueError:
        pass
    raise ArgumentTypeError(f"{text!r} is not a number of seconds above 0 and up to {MOST_SECONDS}")


def add_ruleset(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--ruleset", choices=RULESETS, default=CLASSIC.name, help=f"default: {CLASSIC.name}"
    )


def add_seed(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--seed", type=at_least(0), default=0, help="one seed gives one result (default: 0)"
    )
