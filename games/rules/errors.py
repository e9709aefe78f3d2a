from enum import Enum


class Fault(Enum):
    """Why the rules refuse a well-formed move."""

    GAME_OVER = "the game is over"
    NOT_IN_HAND = "the hand does not hold those cards"
    NO_SUCH_PIG = "there is no such pig"
    WRONG_TARGET = "that card cannot go on that pig"


class MalformedMove(ValueError):
    """The data does not describe a move."""


class IllegalMove(ValueError):
    """The move is well formed, but the rules forbid it in this position."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault.value)
        self.fault = fault


class BadRecord(ValueError):
    """The only error that the record reader raises. `move` counts from 1."""

    def __init__(self, reason: str, move: int | None = None) -> None:
        super().__init__(reason if move is None else f"move {move}: {reason}")
        self.reason = reason
        self.move = move
