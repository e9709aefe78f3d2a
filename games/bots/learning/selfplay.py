"""Self-play: one network chooses the moves of every seat, in a batch of games at once."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from games.bots.learning.features import seat_features
from games.bots.learning.network import Network
from games.bots.simulator.codes import Flags, Floats, Ints
from games.bots.simulator.positions import NOBODY, Positions, roll_dice

# The move limit for simulated games, since an untrained network can exchange cards for ever.
LONGEST_GAME = 400


@dataclass(frozen=True, slots=True)
class Step:
    """One move in every unfinished game of a batch. Per-seat arrays list the moving seat first."""

    games: Ints
    movers: Ints  # The moving seat, counted clockwise from the seat that moved first.
    before: Positions
    features: Floats  # The network's input for the position after the chosen move.
    chances: Floats  # Each seat's chance to win after the chosen move.
    best_chances: Floats  # Win chances after the best move, even if a random one was chosen.
    winners: Ints  # The winning seat, counted clockwise from the moving seat, or NOBODY.
    mid_turn: Flags  # True where the same player moves again before drawing.

    @property
    def over(self) -> Flags:
        return np.asarray(self.winners != NOBODY)


def weigh(
    network: Network, positions: Positions, games: Ints, actions: Ints
) -> tuple[Floats, Floats]:
    """Evaluate actions[i] in position games[i], and return the features and all win chances.

    An action that lets the player move again is valued by the best move that can follow it.
    """
    after = positions[games].after(actions)
    features = seat_features(positions, games, after)
    chances = network.chances(features)
    winners = after.winners
    over = winners != NOBODY
    chances[over] = np.eye(positions.seats)[winners[over]]
    if len(going_on := np.flatnonzero(after.mid_turn & ~over)):
        then = after[going_on]
        games, actions = then.legal()
        _, ahead = weigh(network, then, games, actions)
        starts = np.searchsorted(games, np.arange(len(then)))
        chances[going_on] = ahead[_highest(ahead[:, 0], games, starts)]
    return features, chances


def play(
    network: Network,
    positions: Positions,
    rng: np.random.Generator,
    *,
    exploration: float = 0,
    copies: int = 1,
) -> Iterator[Step]:
    """Play all games to the end. `exploration` is the fraction of moves chosen at random.

    `positions` is split into `copies` equal-sized blocks. The nth game of every block gets the same
    random numbers for its card draws, so that luck does not distort comparisons between blocks.
    """
    count = len(positions) // copies
    playing, movers = np.arange(len(positions)), np.zeros(len(positions), np.intp)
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
        yield Step(
            games=playing,
            movers=movers,
            before=positions,
            features=features[chosen],
            chances=chances[chosen],
            best_chances=chances[best],
            winners=(winners := after.winners),
            mid_turn=after.mid_turn,
        )

        still_on = np.flatnonzero(winners == NOBODY)
        if not len(still_on):
            return
        playing, movers = playing[still_on], (movers + ~after.mid_turn)[still_on] % positions.seats
        # Generate random numbers even for finished games, so that one game ending early does not
        # change the cards drawn in the other games.
        positions = after[still_on].refilled(roll_dice(count, rng)[playing % count]).passed_on()


def _highest(scores: Floats, games: Ints, starts: Ints) -> Ints:
    """Return the index in `scores` of each game's highest score."""
    tops = np.flatnonzero(scores == np.maximum.reduceat(scores, starts)[games])
    return tops[np.searchsorted(tops, starts)]
