"""Compares moves by playouts: simulated games played to the end by the expert bot."""

from collections.abc import Sequence

import numpy as np

from games.bots.learning.selfplay import play
from games.bots.learning.weights import shipped
from games.bots.simulator.actions import action_number
from games.bots.simulator.codes import Ints
from games.bots.simulator.positions import NOBODY, roll_dice
from games.bots.simulator.setups import guesses
from games.rules import Move, View


def wins(seen: View, moves: Sequence[Move], playouts: int, seed: int) -> Ints:
    """Return an array indexed by [move, playout] that is 1 where the viewing player won.

    Each playout redeals the hidden cards. For a given `seed` and `playouts`, every move gets the
    same deals and random draws, even across calls, so results can be compared in pairs.
    """
    rng = np.random.default_rng(seed)
    copies = np.tile(np.arange(playouts), len(moves))
    actions = np.repeat([action_number(move, seen) for move in moves], playouts)
    moved = guesses(seen, playouts, rng)[copies].after(actions)
    following = moved.refilled(roll_dice(playouts, rng)[copies]).passed_on()
    winners, first = moved.winners, np.where(moved.mid_turn, 0, 1)
    expert = shipped(moved.seats, seen.ruleset).expert
    for step in play(expert, following, rng, copies=len(moves)):
        ends = step.over & (winners[step.games] == NOBODY)
        seats = (first[step.games] + step.movers + step.winners) % moved.seats
        winners[step.games[ends]] = seats[ends]
    return np.where(winners == 0, 1, 0).reshape(len(moves), playouts)
