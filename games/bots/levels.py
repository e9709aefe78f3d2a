from enum import StrEnum
from random import Random

from games.bots import easy, normal
from games.rules import Move, View


class Level(StrEnum):
    EASY = "easy"
    NORMAL = "normal"
    EXPERT = "expert"


def choose_move(level: Level, view: View, rng: Random) -> Move:
    match level:
        case Level.EASY:
            return easy.choose(view, rng)
        case Level.NORMAL:
            return normal.choose(view, rng)
        case Level.EXPERT:
            # Imported late, so that only a process that needs numpy pays for loading it.
            from games.bots import expert

            return expert.choose(view, rng)
