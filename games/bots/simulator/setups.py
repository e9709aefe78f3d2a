"""Builds simulator positions from a fresh deal, a whole game, or one seat's view."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from games.bots.sight import seen_cards
from games.bots.simulator.actions import Tell
from games.bots.simulator.codes import EMPTY_HAND, counted, hand_code, row_code
from games.bots.simulator.positions import Positions, roll_dice
from games.rules import DECK, PIGS_PER_SEAT, Exchange, Game, Pig, Turn, View

T = TypeVar("T")


def deal(seats: int, games: int, rng: np.random.Generator) -> Positions:
    undealt = Positions(
        rows=np.full((games, seats), row_code([Pig()] * PIGS_PER_SEAT[seats])),
        hands=np.full((games, seats), EMPTY_HAND),
        pile=np.tile(counted(DECK), (games, 1)),
        discards=np.tile(counted(()), (games, 1)),
        tells=np.full((games, seats), Tell.NOTHING.value),
    )
    return _fill_hands(undealt, rng)


def from_game(game: Game, seat: int) -> Positions:
    """One position with open hands, and with this seat first."""
    return Positions(
        rows=np.array([[row_code(row) for row in _starting_at(seat, game.pigs)]]),
        hands=np.array([[hand_code(hand) for hand in _starting_at(seat, game.hands)]]),
        pile=counted(game.draw_pile)[None],
        discards=counted(game.discard_pile)[None],
        tells=np.array([_starting_at(seat, _tells(game.history, len(game.pigs)))]),
    )


def from_view(view: View) -> Positions:
    """One position in which the other seats' cards are still in the pile, for all it knows."""
    assert view.seat is not None
    return Positions(
        rows=np.array([[row_code(row) for row in _starting_at(view.seat, view.pigs)]]),
        hands=np.array([[hand_code(view.hand)] + [EMPTY_HAND] * (len(view.pigs) - 1)]),
        pile=(counted(DECK) - counted(seen_cards(view)))[None],
        discards=counted(view.discard_pile)[None],
        tells=np.array([_starting_at(view.seat, _tells(view.history, len(view.pigs)))]),
    )


def guesses(view: View, count: int, rng: np.random.Generator) -> Positions:
    """Positions that fit the view, each with the hidden cards dealt anew."""
    return _fill_hands(from_view(view)[np.zeros(count, np.intp)], rng)


def _fill_hands(positions: Positions, rng: np.random.Generator) -> Positions:
    for _ in range(positions.seats):
        positions = positions.refilled(roll_dice(len(positions), rng)).passed_on()
    return positions


def _tells(history: Sequence[Turn], seats: int) -> list[Tell]:
    tells = [Tell.NOTHING] * seats
    for seat, move in history[-seats:]:
        tells[seat] = Tell.of(move.cards, exchange=isinstance(move, Exchange))
    return tells


def _starting_at(seat: int, by_seat: Sequence[T]) -> list[T]:
    return [*by_seat[seat:], *by_seat[:seat]]
