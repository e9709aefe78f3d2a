"""A network chooses the moves of every seat, in many games at once."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from games.bots.learning.features import seat_features
from games.bots.learning.network import Network
from games.bots.simulator.codes import Flags, Floats, Ints
from games.bots.simulator.positions import NOBODY, Positions, roll_dice

# An untrained network can exchange cards for ever. Sensible play is over long before this.
LONGEST_GAME = 400


@dataclass(frozen=True, slots=True)
class Step:
    """One move in each game that is still on. The seat that makes it comes first."""

    games: Ints
    movers: Ints  # Counted clockwise from the seat that was on turn when play began.
    before: Positions
    features: Floats  # Of the move that was made.
    chances: Floats  # After that move.
    best_chances: Floats  # After the best move, which differs when exploring.
    winners: Ints  # Counted clockwise from the mover, or NOBODY.
    mid_turn: Flags  # The mover moves again.

    @property
    def over(self) -> Flags:
        return np.asarray(self.winners != NOBODY)


def weigh(
    network: Network, positions: Positions, games: Ints, actions: Ints
) -> tuple[Floats, Floats]:
    """The features, and every seat's chance, after each action in its game.

    Nothing is drawn in mid-turn, so a move that leaves the seat on turn needs no estimate of its
    own: it is worth as much as the best way to go on.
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
    """Play to the end. `exploration` is the share of moves that are made at random.

    The positions are `copies` blocks of equal length, and every block gets the same dice.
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
        # Finished games get dice too, so that two runs from one seed stay paired game by game.
        positions = after[still_on].refilled(roll_dice(count, rng)[playing % count]).passed_on()


def _highest(scores: Floats, games: Ints, starts: Ints) -> Ints:
    """Where each game's highest score is."""
    tops = np.flatnonzero(scores == np.maximum.reduceat(scores, starts)[games])
    return tops[np.searchsorted(tops, starts)]
