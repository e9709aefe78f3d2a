"""The set that ships in the package: a puzzle for each day, and a pool of others."""

from datetime import date
from functools import cache
from pathlib import Path

from games.bots.puzzles.files import PuzzleSet
from games.bots.puzzles.puzzle import Difficulty, Puzzle

SHIPPED = Path(__file__).with_name("puzzles.jsonl.gz")
# A Saturday, because the set is whole weeks that each start with the puzzle for a child.
FIRST_DAY = date(2026, 11, 28)


@cache
def shipped() -> PuzzleSet:
    return PuzzleSet.load(SHIPPED)


def daily(day: date) -> Puzzle:
    """The puzzle of any date. After the last one the set starts again, on the same weekday."""
    return shipped()[(day - FIRST_DAY).days % shipped().days]


def pool(difficulty: Difficulty) -> tuple[int, ...]:
    """The numbers of this difficulty's puzzles that are no day's."""
    return shipped().pool[difficulty]


def from_pool(number: int) -> Puzzle:
    """Raises LookupError for any other number, so a URL cannot name a daily puzzle."""
    if not shipped().days <= number < len(shipped()):
        raise LookupError(f"the pool has no puzzle {number}")
    return shipped()[number]
