"""Estimates win chances with a neural network that sees every hand, but not the pile's order."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from games.bots.learning.features import open_features
from games.bots.learning.weights import shipped
from games.bots.simulator.actions import action_number
from games.bots.simulator.codes import Floats
from games.bots.simulator.positions import NOBODY, Positions, roll_dice
from games.bots.simulator.setups import from_game, guesses
from games.rules import Game, Move, View, view

GUESSES = 128


def chances(game: Game) -> Floats:
    if game.turn is None:
        return np.eye(len(game.pigs), dtype=np.float32)[game.winner]
    return _mean_chances(from_game(game, game.turn), np.ones(1, np.float32), game.turn)


def chances_before_the_draw(game: Game, move: Move) -> Floats:
    """Return each seat's win chance after this move, averaged over every possible draw."""
    assert game.turn is not None
    action = action_number(move, view(game, game.turn))
    moved = from_game(game, game.turn).after(np.array([action]))
    if moved.winners[0] != NOBODY or moved.mid_turn[0]:  # No card is drawn after this move.
        return chances(game.after(move))
    drawn, odds = moved.every_draw()
    return _mean_chances(drawn.passed_on(), odds, game.turn + 1)


def chances_before_the_hand(deal: Game, seat: int) -> Floats:
    """Return the win chances at the deal, averaged over every hand this seat could be dealt."""
    assert deal.turn is not None
    hands = tuple(() if other == seat else hand for other, hand in enumerate(deal.hands))
    undealt = replace(deal, hands=hands, draw_pile=deal.draw_pile + deal.hands[seat])
    # Set turn=None, or the simulator could read this seat's empty hand as the middle of a turn
    # (as after a bird card), and draw no cards for it.
    dealt, odds = from_game(replace(undealt, turn=None), seat).every_draw()
    return _mean_chances(dealt.seen_from(deal.turn - seat), odds, deal.turn)


def chances_over_hidden_cards(seen: View, moves: Sequence[Move]) -> list[float]:
    """Return the player's win chance after each move, averaged over sampled hidden cards."""
    rng = np.random.default_rng(0)  # A fixed seed makes the review of a game reproducible.
    dealt = guesses(seen, GUESSES, rng)
    dice, odds = roll_dice(GUESSES, rng), np.full(GUESSES, 1 / GUESSES, np.float32)

    def chance_after(move: Move) -> float:
        moved = dealt.after(np.full(GUESSES, action_number(move, seen)))
        if moved.winners[0] != NOBODY:
            return float(moved.winners[0] == 0)
        next_turn = 0 if moved.mid_turn[0] else 1
        return float(_mean_chances(moved.refilled(dice).passed_on(), odds, next_turn)[0])

    return [chance_after(move) for move in moves]


def _mean_chances(positions: Positions, odds: Floats, turn: int) -> Floats:
    onlooker = shipped(positions.seats, positions.ruleset).onlooker
    return np.roll(odds @ onlooker.chances(open_features(positions)), turn)
