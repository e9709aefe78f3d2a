"""Five tips on strategy, with the figures that `measure_tips` prints by default."""

from enum import StrEnum, auto
from typing import NamedTuple


class Tip(StrEnum):
    STOP_THE_NEXT_PLAYER = auto()
    RAIN_BEFORE_MUD = auto()
    MUD_IN_A_BARN = auto()
    EXCHANGE_FOR_THE_LAST_MUD = auto()
    BARN_BEFORE_MORE_MUD = auto()


class Wins(NamedTuple):
    """Of 100 games, from the positions where a tip applies."""

    following: int
    otherwise: int


WINS = {
    Tip.STOP_THE_NEXT_PLAYER: Wins(19, 6),
    Tip.RAIN_BEFORE_MUD: Wins(30, 22),
    Tip.MUD_IN_A_BARN: Wins(30, 27),
    Tip.EXCHANGE_FOR_THE_LAST_MUD: Wins(32, 29),
    Tip.BARN_BEFORE_MORE_MUD: Wins(28, 27),
}
