from enum import StrEnum
from random import Random

from games.bots import normal
from games.rules import Move, View


class Level(StrEnum):
    EASY = "easy"
    NORMAL = "normal"
    EXPERT = "expert"


def choose_move(level: Level, view: View, rng: Random) -> Move:
    """The move of this level for the seat on turn."""
    return {Level.NORMAL: normal.choose}[level](view, rng)
