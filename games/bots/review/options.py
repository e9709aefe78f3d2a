"""Options: the moves that a seat could have made at one position, each with its win chance.

A long review has tens of thousands of options, but a page shows few. So each position's are kept
as one line of text, such as "0.53 mud 0 2,0.41 exchange mud rain", and parsed only when shown.
"""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from games.rules import Card, Exchange, Move, Play


class Option(NamedTuple):
    move: Move
    chance: float  # The seat's win chance after this move, as the expert bot estimates it.


def pack(options: Iterable[Option]) -> str:
    return ",".join(f"{chance} {_as_text(move)}" for move, chance in options)


def unpack(line: str) -> tuple[Option, ...]:
    pairs = (option.split(" ", 1) for option in line.split(",") if option)
    return tuple(Option(_from_text(move), float(chance)) for chance, move in pairs)


def _as_text(move: Move) -> str:
    if isinstance(move, Exchange):
        return " ".join(("exchange", *move.cards))
    return " ".join((move.card, *map(str, move.target or ())))


@cache  # There are only a few hundred distinct moves.
def _from_text(text: str) -> Move:
    kind, *rest = text.split()
    if kind == "exchange":
        return Exchange(tuple(map(Card, rest)))
    return Play(Card(kind), *map(int, rest))
