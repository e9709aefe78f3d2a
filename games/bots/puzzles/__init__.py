"""Puzzles: positions from self-play that have one right move.

The names exported here only read the bundled file, so need no numpy. `making` generates puzzles.
"""

from games.bots.puzzles.puzzle import Difficulty, Puzzle, Theme
from games.bots.puzzles.shipped import FIRST_DAY, daily, from_pool, pool

__all__ = ["FIRST_DAY", "Difficulty", "Puzzle", "Theme", "daily", "from_pool", "pool"]
