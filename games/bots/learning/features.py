"""Turns positions into the networks' input features."""

import numpy as np

from games.bots.simulator.actions import Tell
from games.bots.simulator.codes import (
    CARDS_IN_HAND,
    CARDS_TO_DRAW,
    CLEAN_PIGS,
    PIG_STATES,
    ROWS,
    Floats,
    Ints,
)
from games.bots.simulator.positions import Positions
from games.rules import DECK, HAND_SIZE

_PIG_COUNTS = np.array([[row.count(pig) for pig in PIG_STATES] for row in ROWS])
_ROW = np.column_stack([_PIG_COUNTS / 2, CLEAN_PIGS == 1, CLEAN_PIGS == 2]).astype(np.float32)
_FULL_HAND = np.column_stack([CARDS_IN_HAND > 0, CARDS_IN_HAND > 1]).astype(np.float32)
_HAND = np.column_stack([_FULL_HAND, CARDS_TO_DRAW / 2]).astype(np.float32)
_TELL = np.eye(len(Tell), dtype=np.float32)[:, 1:]


def seat_features(before: Positions, games: Ints, after: Positions) -> Floats:
    """What the seat on turn knows once it has moved. after[i] follows from before[games[i]]."""
    unseen = before.pile + CARDS_IN_HAND[before.hands[:, 1:]].sum(axis=1)
    pile_size = unseen.sum(axis=1) - HAND_SIZE * (before.seats - 1)
    whatever_the_move = np.hstack(
        [_cards_to_come(unseen, pile_size), _each_seat(_TELL, before.tells[:, 1:])]
    )
    return np.hstack(
        [
            _each_seat(_ROW, after.rows),
            _HAND.take(after.hands[:, 0], axis=0),
            whatever_the_move.take(games, axis=0),
        ]
    )


def open_features(positions: Positions) -> Floats:
    """What an onlooker knows who sees every hand, but not the order of the pile."""
    return np.hstack(
        [
            _each_seat(_ROW, positions.rows),
            _each_seat(_FULL_HAND, positions.hands),
            _cards_to_come(positions.pile, positions.pile.sum(axis=1)),
        ]
    )


def _each_seat(table: Floats, codes: Ints) -> Floats:
    return table.take(codes, axis=0).reshape(len(codes), -1)


def _cards_to_come(cards: Ints, pile_size: Ints) -> Floats:
    shares = cards / np.maximum(cards.sum(axis=1, keepdims=True), 1)
    # The factors give these inputs about the same spread as the others.
    return np.column_stack([4 * shares, 2 * pile_size / len(DECK)]).astype(np.float32)
