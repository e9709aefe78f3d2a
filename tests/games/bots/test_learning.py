import numpy as np
import pytest

from games.bots.learning import weights
from games.bots.learning.adam import Adam
from games.bots.learning.lessons import expert_lesson, onlooker_lesson
from games.bots.learning.network import Network
from games.bots.learning.selfplay import play
from games.bots.learning.training import train
from games.bots.simulator.setups import deal
from games.rules import CLASSIC


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_the_gradients_are_the_slope_of_the_loss(rng):
    network = Network.untrained([4, 6, 5, 3], rng)
    for biases in network.biases:
        biases += 0.1  # At exactly zero, a ReLU has no one slope.
    features, targets = rng.normal(size=(8, 4)), rng.dirichlet(np.ones(3), size=8)

    def loss():
        return -(targets * np.log(network.chances(features))).sum() / len(features)

    for array, slope in zip(network.parameters, network.gradients(features, targets), strict=True):
        index, before = np.abs(slope).argmax(), loss()
        array.flat[index] += 1e-4
        assert (loss() - before) / 1e-4 == pytest.approx(slope.flat[index], rel=0.02)


def test_a_network_learns_what_it_is_taught(rng):
    network = Network.untrained([2, 8, 2], rng)
    features, targets = np.eye(2, dtype=np.float32), np.float32([[0.9, 0.1], [0.3, 0.7]])
    optimiser = Adam(network.parameters)
    for _ in range(300):
        optimiser.step(network.gradients(features, targets), rate=0.01)
    assert network.chances(features) == pytest.approx(targets, abs=0.01)


def test_the_last_moves_of_a_game_are_taught_who_won_as_seen_from_their_seat(rng):
    expert, onlooker = weights.shipped(3, ruleset=CLASSIC)
    steps = list(play(expert, deal(3, 1, rng, ruleset=CLASSIC), rng))
    # Lessons start from the end. The winning move itself needs no estimate.
    assert expert_lesson(steps).targets[:2].tolist() == [[0, 1, 0], [0, 0, 1]]
    assert onlooker_lesson(steps, onlooker).targets[:2].argmax(axis=1).tolist() == [0, 1]


def test_one_seed_trains_the_same_networks_and_another_does_not():
    def trained(seed):
        networks = train(seats=4, games=1, seed=seed, progress=lambda games: None, ruleset=CLASSIC)
        return [array.tolist() for network in networks for array in network.parameters]

    assert trained(1) == trained(1) != trained(2)


def test_saved_networks_load_as_they_were(tmp_path):
    weights.save(weights.shipped(2, ruleset=CLASSIC), 2, tmp_path, ruleset=CLASSIC)
    for loaded, saved in zip(
        weights.load(2, tmp_path, ruleset=CLASSIC), weights.shipped(2, ruleset=CLASSIC), strict=True
    ):
        assert all(map(np.array_equal, loaded.parameters, saved.parameters))
