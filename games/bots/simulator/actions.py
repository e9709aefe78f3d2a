"""Moves as the simulator knows them, and a table of what each does."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from typing import NamedTuple

import numpy as np

from games.bots.simulator.codes import (
    HANDS,
    IMPOSSIBLE,
    PIG_STATES,
    ROWS,
    Ints,
    counted,
    hand_code,
    row_code,
)
from games.rules import Card, Cards, Exchange, IllegalMove, Move, Pig, View
from games.rules.legal import without
from games.rules.pigs import can_take, rained_on, struck


class Tell(IntEnum):
    """What a seat's last move gives away about its hand.

    A seat that needed one more mud and played none can only have drawn it since, and the
    chance of that grows with the number of cards that it drew.
    """

    NOTHING = 0
    EXCHANGED_ONE = 1
    EXCHANGED_TWO = 2
    EXCHANGED_THREE = 3
    PLAYED_MUD = 4

    @classmethod
    def of(cls, cards: Cards, *, exchange: bool) -> "Tell":
        if exchange:
            return cls(len(cards))
        return cls.PLAYED_MUD if cards == (Card.MUD,) else cls.NOTHING


class Action(NamedTuple):
    """A move that names its target by the pig's state, so that like pigs are one choice."""

    cards: Cards
    exchange: bool = False
    owner: int = 0  # Counted clockwise from the seat that moves.
    pig: Pig | None = None


RAIN = Action((Card.RAIN,))
ROW_AFTER_RAIN = np.array([row_code(row) for row in rained_on(tuple(ROWS))])


def action_number(move: Move, view: View) -> int:
    return action_table(len(view.pigs)).numbers[_action(move, view)]


def _action(move: Move, view: View) -> Action:
    assert view.seat is not None
    if isinstance(move, Exchange):
        return Action(move.cards, exchange=True)
    if move.target is None:
        return RAIN
    owner, index = move.target
    return Action(
        move.cards, owner=(owner - view.seat) % len(view.pigs), pig=view.pigs[owner][index]
    )


@dataclass(frozen=True)
class ActionTable:
    """Every action at a table of one size, by its number."""

    numbers: dict[Action, int]
    owner: Ints  # [action]
    tell: Ints  # [action]
    discarded: Ints  # [action, card]
    hand_after: Ints  # [hand, action], IMPOSSIBLE if the hand lacks the cards.
    row_after: Ints  # [the owner's row, action], IMPOSSIBLE if the row lacks the pig.


@cache
def action_table(seats: int) -> ActionTable:
    actions = [
        RAIN,
        *(
            Action((card,), owner=owner, pig=pig)
            for card in Card
            for owner in range(seats)
            for pig in PIG_STATES
            if can_take(pig, card, own=owner == 0)
        ),
        *(Action(hand, exchange=True) for hand in HANDS if hand),
    ]
    return ActionTable(
        numbers={action: number for number, action in enumerate(actions)},
        owner=np.array([action.owner for action in actions]),
        tell=np.array([Tell.of(action.cards, exchange=action.exchange) for action in actions]),
        discarded=np.array([counted(_discarded(action)) for action in actions]),
        hand_after=np.column_stack([_hands_after(action.cards) for action in actions]),
        row_after=np.column_stack([_rows_after(action.cards[0], action.pig) for action in actions]),
    )


def _discarded(action: Action) -> Cards:
    return action.cards if action.pig is None else struck(action.pig, action.cards[0])[1]


@cache
def _hands_after(cards: Cards) -> Ints:
    def after(hand: Cards) -> int:
        try:
            return hand_code(without(hand, cards))
        except IllegalMove:
            return IMPOSSIBLE

    return np.array([after(hand) for hand in HANDS])


@cache
def _rows_after(card: Card, target: Pig | None) -> Ints:
    if target is None:
        return np.arange(len(ROWS))
    changed, _ = struck(target, card)

    def after(row: tuple[Pig, ...]) -> int:
        index = row.index(target)
        return row_code((*row[:index], changed, *row[index + 1 :]))

    return np.array([after(row) if target in row else IMPOSSIBLE for row in ROWS])
