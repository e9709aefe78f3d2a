"""The puzzles bundled with the package: one for each day, and a pool of extra puzzles."""

from datetime import date
from functools import cache
from pathlib import Path

from games.bots.puzzles.files import PuzzleSet
from games.bots.puzzles.puzzle import Difficulty, Puzzle

SHIPPED = Path(__file__).with_name("puzzles.jsonl.gz")
# Must be a Saturday: the file's daily puzzles are in weeks, each starting with an easy puzzle for
# children that is meant for Saturday, the first day of the Iranian week.
FIRST_DAY = date(2026, 11, 28)


@cache
def shipped() -> PuzzleSet:
    return PuzzleSet.load(SHIPPED)


def daily(day: date) -> Puzzle:
    """Return the daily puzzle for any date. The sequence repeats when the puzzles run out."""
    return shipped()[(day - FIRST_DAY).days % shipped().days]


def pool(difficulty: Difficulty) -> tuple[int, ...]:
    return shipped().pool[difficulty]


def from_pool(number: int) -> Puzzle:
    """Return a non-daily puzzle, or raise LookupError, so that no URL reveals a daily one."""
    if not shipped().days <= number < len(shipped()):
        raise LookupError(f"the pool has no puzzle {number}")
    return shipped()[number]
