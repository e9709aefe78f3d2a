"""The expert bot. A network trained by self-play picks the move with the best chance to win."""

from random import Random

import numpy as np

from games.bots.learning.selfplay import weigh
from games.bots.learning.weights import shipped
from games.bots.sight import winning_move
from games.bots.simulator.actions import action_number
from games.bots.simulator.setups import from_view
from games.rules import Move, View


def choose(view: View, rng: Random) -> Move:
    if win := winning_move(view):
        return win
    chances = chances_by_move(view)
    return max(chances, key=lambda move: (chances[move], rng.random()))


def chances_by_move(view: View) -> dict[Move, float]:
    """Estimate the player's chance to win after each legal move, from their view alone."""
    moves = view.legal
    # Evaluate moves on identical pigs once, so that rounding cannot rank them differently.
    actions, places = np.unique([action_number(move, view) for move in moves], return_inverse=True)
    network = shipped(len(view.pigs), view.ruleset).expert
    _, chances = weigh(network, from_view(view), np.zeros_like(actions), actions)
    return dict(zip(moves, chances[places, 0].tolist(), strict=True))
