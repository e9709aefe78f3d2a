"""Numbers every possible move, and precomputes lookup tables of its effects for the simulator."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from games.bots.simulator.codes import IMPOSSIBLE, Flags, Ints, codes_of
from games.rules import Card, Cards, Exchange, IllegalMove, Move, Pig, Play, Row, Ruleset, View
from games.rules.legal import hand_after

_WINNING_CARDS = {Card.MUD, Card.BEAUTY, Card.DASH}


class Tell(IntEnum):
    """What a player's last turn reveals about their hand, like a tell in poker.

    For example, a player who was one mud card from winning and did not play one had none. The more
    cards they then drew, the likelier they are to hold one now.
    """

    NOTHING = 0
    EXCHANGED_ONE = 1
    EXCHANGED_TWO = 2
    NEW_HAND = 3
    PLAYED_A_WINNING_CARD = 4  # A mud, beauty or dash card: the kinds that can end a game.

    @classmethod
    def of(cls, move: Move) -> "Tell":
        """Return what a turn that starts with this move reveals about the player's hand."""
        if isinstance(move, Exchange):
            return cls(len(move.cards))
        if move.card is Card.BIRD:
            return cls.NEW_HAND
        return cls.PLAYED_A_WINNING_CARD if move.card in _WINNING_CARDS else cls.NOTHING


class Action(NamedTuple):
    """A move that identifies its target pig by state, not index, so identical pigs are one case."""

    cards: Cards
    exchange: bool = False
    owner: int = 0  # The seat of the target pig, counted clockwise from the moving seat.
    pig: Pig | None = None

    @property
    def move(self) -> Move:
        """This action as a Move, only for working out the new hand: its pig index is always 0."""
        if self.exchange:
            return Exchange(self.cards)
        return Play(self.cards[0]) if self.pig is None else Play(self.cards[0], self.owner, 0)


def action_number(move: Move, view: View) -> int:
    return action_table(view.ruleset, len(view.pigs)).numbers[_action(move, view)]


def _action(move: Move, view: View) -> Action:
    assert view.seat is not None
    if isinstance(move, Exchange):
        return Action(move.cards, exchange=True)
    if move.target is None:
        return Action(move.cards)
    owner, index = move.target
    return Action(
        move.cards, owner=(owner - view.seat) % len(view.pigs), pig=view.pigs[owner][index]
    )


@dataclass(frozen=True)
class ActionTable:
    """Lookup tables of each action's effects, for one ruleset and number of players."""

    numbers: dict[Action, int]
    owner: Ints  # The seat of each action's target pig, relative to the moving seat.
    tell: Ints  # The Tell (hint about the hand) that each action gives to opponents.
    # [action, card type] -> how many such cards the action removes from its pig (negative: adds).
    taken_off: Ints
    # [hand, action] -> the hand afterwards (hands are coded as integers), or IMPOSSIBLE if illegal.
    hand_after: Ints
    moves_again: Flags  # By [hand, action]: whether the player moves again before drawing.
    # [a seat's pigs, coded as one integer; action] -> those pigs after the action, or IMPOSSIBLE
    # if the action's target pig is not among them.
    row_after: Ints
    # For each action with no target, such as rain: [a seat's coded pigs] -> those pigs afterwards.
    sweeps: dict[int, Ints]


@cache
def action_table(ruleset: Ruleset, seats: int) -> ActionTable:
    sweeping = [Action((card,)) for card in ruleset.cards if not card.needs_target]
    actions = [
        *sweeping,
        *(
            Action((card,), owner=owner, pig=pig)
            for card in ruleset.cards
            for owner in range(seats)
            for pig in ruleset.pig_states
            if ruleset.can_take(pig, card, own=owner == 0)
        ),
        *(Action(hand, exchange=True) for hand in codes_of(ruleset).hands if hand),
    ]
    hands, moves_again = _hands_after(ruleset, actions)
    return ActionTable(
        numbers={action: number for number, action in enumerate(actions)},
        owner=np.array([action.owner for action in actions]),
        tell=np.array([Tell.of(action.move) for action in actions]),
        taken_off=np.array([_taken_off(ruleset, action) for action in actions]),
        hand_after=hands,
        moves_again=moves_again,
        row_after=np.column_stack([_rows_after(ruleset, a.cards[0], a.pig) for a in actions]),
        sweeps={n: _rows_swept(ruleset, action.cards[0]) for n, action in enumerate(sweeping)},
    )


def _taken_off(ruleset: Ruleset, action: Action) -> Ints:
    counted = codes_of(ruleset).counted
    if action.pig is None:
        return counted(())
    return counted(action.pig.cards) - counted(
        ruleset.apply_targeted(action.pig, action.cards[0])[0].cards
    )


def _hands_after(ruleset: Ruleset, actions: list[Action]) -> tuple[Ints, Flags]:
    codes = codes_of(ruleset)
    hands = np.full((len(codes.hands), len(actions)), IMPOSSIBLE)
    moves_again = np.zeros_like(hands, np.bool_)
    by_cards = defaultdict(list)
    for number, action in enumerate(actions):
        by_cards[action.cards].append((number, action.move))
    for code, hand in enumerate(codes.hands):
        parts = {part for size in range(len(hand)) for part in combinations(hand, size + 1)}
        for number, move in (entry for part in parts for entry in by_cards[part]):
            with suppress(IllegalMove):
                kept, _ = hand_after(hand, move, ruleset)
                hands[code, number] = codes.hand(kept)
                moves_again[code, number] = ruleset.moves_again(hand, move, kept)
    return hands, moves_again


@cache
def _rows_after(ruleset: Ruleset, card: Card, target: Pig | None) -> Ints:
    codes = codes_of(ruleset)
    if target is None:
        return np.arange(len(codes.rows))
    changed, _ = ruleset.apply_targeted(target, card)

    def after(row: Row) -> int:
        index = row.index(target)
        return codes.row((*row[:index], changed, *row[index + 1 :]))

    return np.array([after(row) if target in row else IMPOSSIBLE for row in codes.rows])


@cache
def _rows_swept(ruleset: Ruleset, card: Card) -> Ints:
    codes = codes_of(ruleset)
    return np.array(
        [codes.row(ruleset.apply_untargeted(pig, card) for pig in row) for row in codes.rows]
    )
