"""Rows of pigs and hands as small numbers, so that a move is a look-up in a table.

The order of the pigs in a row makes no difference to the game, and neither does the order of a
hand. That leaves 1,242 rows and 120 hands.
"""

from collections.abc import Iterable
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

from games.rules import HAND_SIZE, PIGS_PER_SEAT, Card, Pig, in_order

Ints = NDArray[np.intp]
Floats = NDArray[np.float32]

IMPOSSIBLE = -1

PIG_STATES = sorted(
    [
        Pig(),
        Pig(dirty=True),
        *(Pig(dirty, barn=True, rod=rod) for dirty in (False, True) for rod in (False, True)),
        *(Pig(dirty=True, barn=True, door=True, rod=rod) for rod in (False, True)),
    ]
)
ROWS = [
    row
    for length in sorted(set(PIGS_PER_SEAT.values()))
    for row in combinations_with_replacement(PIG_STATES, length)
]
HANDS = [
    hand for size in range(HAND_SIZE + 1) for hand in combinations_with_replacement(Card, size)
]

_ROW_CODES = {row: code for code, row in enumerate(ROWS)}
_HAND_CODES = {hand: code for code, hand in enumerate(HANDS)}


def row_code(pigs: Iterable[Pig]) -> int:
    return _ROW_CODES[tuple(sorted(pigs))]


def hand_code(cards: Iterable[Card]) -> int:
    return _HAND_CODES.get(in_order(cards), IMPOSSIBLE)


def counted(cards: Iterable[Card]) -> Ints:
    """How many there are of each card, in canonical order."""
    listed = list(cards)
    return np.array([listed.count(card) for card in Card])


EMPTY_HAND = hand_code(())
CLEAN_PIGS = np.array([sum(not pig.dirty for pig in row) for row in ROWS])
CARDS_IN_HAND = np.array([counted(hand) for hand in HANDS])
CARDS_TO_DRAW = HAND_SIZE - CARDS_IN_HAND.sum(axis=1)
HAND_WITH_CARD = np.array([[hand_code((*hand, card)) for card in Card] for hand in HANDS])
