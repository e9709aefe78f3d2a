"""Encodes rows of pigs and hands as small integers, so that a move is a table lookup.

A row is one player's pigs. Order within a row or a hand does not matter, which leaves 1,242 rows
and 120 hands in the classic ruleset, and 560 rows and 286 hands in the "pretty" ruleset.
"""

from collections.abc import Iterable
from functools import cache
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

from games.rules import HAND_SIZE, Card, Pig, Ruleset, in_order

Ints = NDArray[np.intp]
Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]

IMPOSSIBLE = -1
EMPTY_HAND = 0


class Codes:
    def __init__(self, ruleset: Ruleset) -> None:
        self.cards = ruleset.cards
        self.rows = [
            row
            for length in sorted(set(ruleset.pigs_per_seat.values()))
            for row in combinations_with_replacement(ruleset.pig_states, length)
        ]
        self.hands = [
            hand
            for size in range(HAND_SIZE + 1)
            for hand in combinations_with_replacement(self.cards, size)
        ]
        self._row_codes = {row: code for code, row in enumerate(self.rows)}
        self._hand_codes = {hand: code for code, hand in enumerate(self.hands)}

        ways = ruleset.to_go((Pig(),))
        # Cards still needed to win, indexed by [row of pigs, goal: all muddy or all pretty].
        self.to_go: Ints = np.array(
            [[left.get(way, IMPOSSIBLE) for way in ways] for left in map(ruleset.to_go, self.rows)]
        )
        self.has_won: Flags = np.asarray((self.to_go == 0).any(axis=1))
        self.cards_in_hand: Ints = np.array([self.counted(hand) for hand in self.hands])
        self.cards_to_draw: Ints = HAND_SIZE - self.cards_in_hand.sum(axis=1)
        self.hand_with_card: Ints = np.array(
            [[self.hand((*hand, card)) for card in self.cards] for hand in self.hands]
        )

    def row(self, pigs: Iterable[Pig]) -> int:
        return self._row_codes[tuple(sorted(pigs))]

    def hand(self, cards: Iterable[Card]) -> int:
        return self._hand_codes.get(in_order(cards), IMPOSSIBLE)

    def counted(self, cards: Iterable[Card]) -> Ints:
        """Return an array of the count of each kind of card, in the order of `self.cards`."""
        listed = list(cards)
        return np.array([listed.count(card) for card in self.cards])


@cache
def codes_of(ruleset: Ruleset) -> Codes:
    return Codes(ruleset)
