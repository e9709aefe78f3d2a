"""Every seat's chance to win, for someone who sees all hands but not the order of the pile."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from games.bots.learning.features import open_features
from games.bots.learning.weights import shipped
from games.bots.simulator.actions import action_number
from games.bots.simulator.codes import Floats
from games.bots.simulator.positions import Positions, roll_dice
from games.bots.simulator.setups import from_game, guesses
from games.rules import Game, Move, View, view

GUESSES = 128


def chances(game: Game) -> Floats:
    if game.turn is None:
        return np.eye(len(game.pigs), dtype=np.float32)[game.winner]
    return _mean_chances(from_game(game, game.turn), np.ones(1, np.float32), game.turn)


def chances_before_the_draw(game: Game, move: Move) -> Floats:
    """The mean of `chances` after this move, over every draw that could follow it."""
    assert game.turn is not None
    action = action_number(move, view(game, game.turn))
    moved = from_game(game, game.turn).after(np.array([action]))
    if moved.won[0]:
        return chances(game.after(move))
    drawn, odds = moved.every_draw()
    return _mean_chances(drawn.passed_on(), odds, game.turn + 1)


def chances_before_the_hand(deal: Game, seat: int) -> Floats:
    """The mean of `chances` at the deal, over every hand that this seat could have got."""
    assert deal.turn is not None
    hands = tuple(() if other == seat else hand for other, hand in enumerate(deal.hands))
    undealt = replace(deal, hands=hands, draw_pile=deal.draw_pile + deal.hands[seat])
    dealt, odds = from_game(undealt, seat).every_draw()
    return _mean_chances(dealt.passed_on(deal.turn - seat), odds, deal.turn)


def chances_over_hidden_cards(seen: View, moves: Sequence[Move]) -> list[float]:
    """The seat's mean chance after each move, over guesses at the hidden cards. None may win."""
    rng = np.random.default_rng(0)  # Fixed, so that one record always gets one review.
    dealt = guesses(seen, GUESSES, rng)
    dice, odds = roll_dice(GUESSES, rng), np.full(GUESSES, 1 / GUESSES, np.float32)
    moved = (dealt.after(np.full(GUESSES, action_number(move, seen))) for move in moves)
    return [float(_mean_chances(each.refilled(dice).passed_on(), odds, 1)[0]) for each in moved]


def _mean_chances(positions: Positions, odds: Floats, turn: int) -> Floats:
    from_the_turn = shipped(positions.seats).onlooker.chances(open_features(positions))
    return np.roll(odds @ from_the_turn, turn)
