"""Trains the neural networks, using only games that the expert bot plays against itself."""

from collections.abc import Callable
from functools import partial

import numpy as np

from games.bots.learning.adam import Adam
from games.bots.learning.features import open_features, seat_features
from games.bots.learning.lessons import Lesson, expert_lesson, onlooker_lesson
from games.bots.learning.network import Network
from games.bots.learning.selfplay import play
from games.bots.learning.weights import Networks
from games.bots.simulator.positions import Positions
from games.bots.simulator.setups import deal
from games.rules import Ruleset

HIDDEN_UNITS = [96, 32]
GAMES_PER_ROUND = 500
BATCH_SIZE = 512
FIRST_RATE = 2e-3
EXPLORATION = 0.04
# The fraction of training games spent on the onlooker network, which sees all hands. It only
# estimates win chances and picks no moves, so it needs far fewer games than the expert network.
ONLOOKER_SHARE = 1 / 6

# A progress callback, which receives the number of games played since its last call.
Progress = Callable[[int], object]
Dealer = Callable[[int], Positions]


def train(*, seats: int, games: int, seed: int, progress: Progress, ruleset: Ruleset) -> Networks:
    """Train the expert and onlooker networks for one table size. `games` is the total for both."""
    rng = np.random.default_rng([seed, seats])
    dealer = partial(deal, seats, rng=rng, ruleset=ruleset)
    watched = round(games * ONLOOKER_SHARE)
    expert = _train_expert(dealer, games - watched, rng, progress)
    return Networks(expert, _train_onlooker(expert, dealer, watched, rng, progress))


def _train_expert(
    dealer: Dealer, games: int, rng: np.random.Generator, progress: Progress
) -> Network:
    sample = dealer(1)
    inputs = seat_features(sample, np.arange(1), sample).shape[1]
    expert = Network.untrained([inputs, *HIDDEN_UNITS, sample.seats], rng)

    def lesson(count: int) -> Lesson:
        steps = play(expert, dealer(count), rng, exploration=EXPLORATION)
        return expert_lesson(list(steps))

    _teach(expert, lesson, games, rng, progress)
    return expert


def _train_onlooker(
    expert: Network, dealer: Dealer, games: int, rng: np.random.Generator, progress: Progress
) -> Network:
    sample = dealer(1)
    inputs = open_features(sample).shape[1]
    onlooker = Network.untrained([inputs, *HIDDEN_UNITS, sample.seats], rng)

    def lesson(count: int) -> Lesson:
        return onlooker_lesson(list(play(expert, dealer(count), rng)), onlooker)

    _teach(onlooker, lesson, games, rng, progress)
    return onlooker


def _teach(
    network: Network,
    lesson: Callable[[int], Lesson],
    games: int,
    rng: np.random.Generator,
    progress: Progress,
) -> None:
    optimiser = Adam(network.parameters)
    for played in range(0, games, GAMES_PER_ROUND):
        count = min(GAMES_PER_ROUND, games - played)
        features, targets = lesson(count)
        # Decay the learning rate to zero, as large steps would blur the gaps between good moves.
        rate = FIRST_RATE * (1 - played / games)
        batches = max(1, len(features) // BATCH_SIZE)
        for batch in np.array_split(rng.permutation(len(features)), batches):
            optimiser.step(network.gradients(features[batch], targets[batch]), rate)
        progress(count)
