"""Puzzles: positions from self-play that have one right move.

The exports read the bundled puzzle file and need no numpy. The `making` module generates puzzles.
"""

from games.bots.puzzles.puzzle import Difficulty, Puzzle, Theme
from games.bots.puzzles.shipped import FIRST_DAY, daily, from_pool, pool

__all__ = ["FIRST_DAY", "Difficulty", "Puzzle", "Theme", "daily", "from_pool", "pool"]
