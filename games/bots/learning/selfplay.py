"""A network chooses the moves of every seat, in many games at once."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from games.bots.learning.features import seat_features
from games.bots.learning.network import Network
from games.bots.simulator.codes import Floats, Ints
from games.bots.simulator.positions import Positions, roll_dice

# An untrained network can exchange cards for ever. Sensible play is over long before this.
LONGEST_GAME = 400


@dataclass(frozen=True, slots=True)
class Step:
    """One move in each game that is still on. The seat that makes it comes first."""

    games: Ints
    before: Positions
    features: Floats  # Of the move that was made.
    chances: Floats  # After that move.
    best_chances: Floats  # After the best move, which differs when exploring.
    won: NDArray[np.bool_]


def weigh(
    network: Network, positions: Positions, games: Ints, actions: Ints
) -> tuple[Floats, Floats]:
    """The features, and every seat's chance, after each action in its game."""
    after = positions[games].after(actions)
    features = seat_features(positions, games, after)
    chances = network.chances(features)
    chances[after.won] = np.eye(positions.seats)[0]
    return features, chances


def play(
    network: Network, positions: Positions, rng: np.random.Generator, *, exploration: float = 0
) -> Iterator[Step]:
    """Play to the end. `exploration` is the share of moves that are made at random."""
    count = len(positions)
    playing = np.arange(count)
    for _ in range(LONGEST_GAME):
        games, actions = positions.legal()
        features, chances = weigh(network, positions, games, actions)
        starts = np.searchsorted(games, np.arange(len(positions)))
        best = chosen = _highest(chances[:, 0], games, starts)
        if exploration:
            any_action = rng.integers(starts, np.append(starts[1:], len(games)))
            exploring = (rng.random(len(best)) < exploration) & (chances[best, 0] < 1)
            chosen = np.where(exploring, any_action, best)
        after = positions.after(actions[chosen])
        yield Step(playing, positions, features[chosen], chances[chosen], chances[best], after.won)

        still_on = np.flatnonzero(~after.won)
        if not len(still_on):
            return
        playing = playing[still_on]
        # Finished games get dice too, so that two runs from one seed stay paired game by game.
        positions = after[still_on].refilled(roll_dice(count, rng)[playing]).passed_on()


def _highest(scores: Floats, games: Ints, starts: Ints) -> Ints:
    """Where each game's highest score is."""
    tops = np.flatnonzero(scores == np.maximum.reduceat(scores, starts)[games])
    return tops[np.searchsorted(tops, starts)]
