"""Five strategy tips, with the win rates that the `measure_tips` command prints by default."""

from enum import StrEnum, auto
from typing import NamedTuple


class Tip(StrEnum):
    STOP_THE_NEXT_PLAYER = auto()
    RAIN_BEFORE_MUD = auto()
    MUD_IN_A_BARN = auto()
    EXCHANGE_FOR_THE_LAST_MUD = auto()
    BARN_BEFORE_MORE_MUD = auto()


class Wins(NamedTuple):
    """Wins per 100 games when a tip is followed and when it is ignored, where the tip applies."""

    following: int
    otherwise: int


WINS = {
    Tip.STOP_THE_NEXT_PLAYER: Wins(19, 6),
    Tip.RAIN_BEFORE_MUD: Wins(30, 22),
    Tip.MUD_IN_A_BARN: Wins(30, 27),
    Tip.EXCHANGE_FOR_THE_LAST_MUD: Wins(32, 29),
    Tip.BARN_BEFORE_MORE_MUD: Wins(28, 27),
}
