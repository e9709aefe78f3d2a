from enum import Enum

from games.rules.reasons import gettext_noop as _


class Fault(Enum):
    """The reasons for which the rules can reject a well-formed move."""

    GAME_OVER = _("the game is over")
    NOT_IN_HAND = _("the hand does not hold those cards")
    NO_SUCH_PIG = _("there is no such pig")
    WRONG_TARGET = _("that card cannot go on that pig")
    ONE_AT_A_TIME = _("after a bird, cards are exchanged one at a time")


class MalformedMove(ValueError):
    def __init__(self, reason: str = "") -> None:
        super().__init__(reason)
        self.reason = reason


class IllegalMove(ValueError):
    """The move is well formed, but the rules forbid it in this position."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault.value)
        self.fault = fault


class BadRecord(ValueError):
    """Raised for any invalid game record. `move` is the number of the bad move, counted from 1."""

    def __init__(self, reason: str, move: int | None = None) -> None:
        super().__init__(reason if move is None else f"move {move}: {reason}")
        self.reason = reason
        self.move = move
