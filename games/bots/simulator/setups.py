"""Builds simulator positions from a fresh deal, a whole game, or one seat's view."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from operator import attrgetter
from typing import TypeVar

import numpy as np

from games.bots.sight import seen_cards
from games.bots.simulator.actions import Tell
from games.bots.simulator.codes import EMPTY_HAND, codes_of
from games.bots.simulator.positions import Positions, roll_dice
from games.rules import HAND_SIZE, Game, Pig, Ruleset, Turn, View, view

T = TypeVar("T")


def deal(seats: int, games: int, rng: np.random.Generator, ruleset: Ruleset) -> Positions:
    codes = codes_of(ruleset)
    undealt = Positions(
        ruleset,
        rows=np.full((games, seats), codes.row([Pig()] * ruleset.pigs_per_seat[seats])),
        hands=np.full((games, seats), EMPTY_HAND),
        pile=np.tile(codes.counted(ruleset.deck), (games, 1)),
        discards=np.tile(codes.counted(()), (games, 1)),
        tells=np.full((games, seats), Tell.NOTHING.value),
        mid_turn=np.zeros(games, np.bool_),
    )
    return _fill_hands(undealt, rng)


def from_game(game: Game, seat: int) -> Positions:
    """Convert a Game to a batch of one position, with all hands known and `seat` as seat 0."""
    codes = codes_of(game.ruleset)
    return replace(
        from_view(view(game, seat)),
        hands=np.array([[codes.hand(hand) for hand in _starting_at(seat, game.hands)]]),
        pile=codes.counted(game.draw_pile)[None],
    )


def from_view(view: View) -> Positions:
    """Convert a View to a batch of one position. Opponents' cards count as part of the pile."""
    assert view.seat is not None
    codes = codes_of(view.ruleset)
    return Positions(
        view.ruleset,
        rows=np.array([[codes.row(row) for row in _starting_at(view.seat, view.pigs)]]),
        hands=np.array([[codes.hand(view.hand)] + [EMPTY_HAND] * (len(view.pigs) - 1)]),
        pile=(codes.counted(view.ruleset.deck) - codes.counted(seen_cards(view)))[None],
        discards=codes.counted(view.discard_pile)[None],
        tells=np.array([_starting_at(view.seat, _tells(view.history, len(view.pigs)))]),
        mid_turn=np.array([view.seat == view.turn and view.in_mid_turn]),
    )


def guesses(view: View, count: int, rng: np.random.Generator) -> Positions:
    """Return `count` positions consistent with the view, with the hidden cards dealt at random."""
    return _fill_hands(from_view(view)[np.zeros(count, np.intp)], rng)


def _fill_hands(positions: Positions, rng: np.random.Generator) -> Positions:
    filled = positions
    for _ in range(positions.seats):
        filled = filled.refilled(roll_dice(len(positions), rng)).seen_from(1)
    return replace(filled, mid_turn=positions.mid_turn)


def _tells(history: Sequence[Turn], seats: int) -> list[Tell]:
    tells = [Tell.NOTHING] * seats
    # A turn is at most HAND_SIZE moves, so this slice includes every seat's last turn.
    for seat, turn in groupby(history[-seats * HAND_SIZE :], attrgetter("seat")):
        tells[seat] = Tell.of(next(turn).move)
    return tells


def _starting_at(seat: int, by_seat: Sequence[T]) -> list[T]:
    return [*by_seat[seat:], *by_seat[:seat]]
