from functools import cache
from typing import NamedTuple

import numpy as np

from games.bots.simulator.actions import Tell
from games.bots.simulator.codes import Floats, Ints, codes_of
from games.bots.simulator.positions import Positions
from games.rules import HAND_SIZE, Card, Ruleset

_TELL = np.eye(len(Tell), dtype=np.float32)[:, 1:]


class _Tables(NamedTuple):
    """Precomputed network inputs for every possible hand and every state of one seat's pigs."""

    row: Floats
    full_hand: Floats
    hand: Floats


def seat_features(before: Positions, games: Ints, after: Positions) -> Floats:
    """Build the network's inputs for each candidate move, using only what the mover can see.

    `after[i]` is the position that move i leads to, and `games[i]` is its game's index in `before`.
    """
    tables = _tables(before.ruleset)
    unseen = before.pile + before.codes.cards_in_hand[before.hands[:, 1:]].sum(axis=1)
    pile_size = unseen.sum(axis=1) - HAND_SIZE * (before.seats - 1)
    whatever_the_move = np.hstack(
        [_cards_to_come(unseen, pile_size, before.ruleset), _each_seat(_TELL, before.tells[:, 1:])]
    )
    return np.hstack(
        [
            _each_seat(tables.row, after.rows),
            tables.hand.take(after.hands[:, 0], axis=0),
            whatever_the_move.take(games, axis=0),
        ]
    )


def open_features(positions: Positions) -> Floats:
    """Encode positions for the onlooker network, which sees all hands but not the pile's order."""
    tables = _tables(positions.ruleset)
    features = [
        _each_seat(tables.row, positions.rows),
        _each_seat(tables.full_hand, positions.hands),
        _cards_to_come(positions.pile, positions.pile.sum(axis=1), positions.ruleset),
    ]
    if Card.BIRD in positions.ruleset.cards:
        features.append(positions.mid_turn[:, None].astype(np.float32))
    return np.hstack(features)


@cache
def _tables(ruleset: Ruleset) -> _Tables:
    codes = codes_of(ruleset)
    pigs = np.array([[row.count(pig) for pig in ruleset.pig_states] for row in codes.rows])
    full_hand = np.column_stack([codes.cards_in_hand > 0, codes.cards_in_hand > 1])
    return _Tables(
        row=np.column_stack([pigs / 2, codes.to_go == 1, codes.to_go == 2]).astype(np.float32),
        full_hand=full_hand.astype(np.float32),
        hand=np.column_stack([full_hand, codes.cards_to_draw / 2]).astype(np.float32),
    )


def _each_seat(table: Floats, codes: Ints) -> Floats:
    return table.take(codes, axis=0).reshape(len(codes), -1)


def _cards_to_come(cards: Ints, pile_size: Ints, ruleset: Ruleset) -> Floats:
    shares = cards / np.maximum(cards.sum(axis=1, keepdims=True), 1)
    # The factors 4 and 2 scale these features to about the same range as the other inputs.
    return np.column_stack([4 * shares, 2 * pile_size / len(ruleset.deck)]).astype(np.float32)
