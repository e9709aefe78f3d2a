"""Puzzles: positions from self-play that have one right move.

What this package exports reads the shipped set and needs no numpy. `making` makes a set.
"""

from games.bots.puzzles.puzzle import Difficulty, Puzzle, Theme
from games.bots.puzzles.shipped import FIRST_DAY, daily, from_pool, pool

__all__ = ["FIRST_DAY", "Difficulty", "Puzzle", "Theme", "daily", "from_pool", "pool"]
