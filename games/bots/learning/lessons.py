"""Turns played games into training data by TD(λ), or temporal-difference learning.

A position's target win chances blend the network's later estimates with the game's result.
"""

from typing import NamedTuple

import numpy as np

from games.bots.learning.features import open_features
from games.bots.learning.network import Network
from games.bots.learning.selfplay import Step
from games.bots.simulator.codes import Floats

EXPERT_LAMBDA = 0.5
ONLOOKER_LAMBDA = 0.7


class Lesson(NamedTuple):
    features: Floats
    targets: Floats


def expert_lesson(steps: list[Step]) -> Lesson:
    """Build the expert bot's training data. A turn's target is the win chance at the next turn."""
    seats = steps[0].before.seats
    # Future win chances, indexed by [seat, game, winner]. Unfinished games count as even odds.
    ahead = np.full((seats, len(steps[0].games), seats), 1 / seats, np.float32)
    lessons = []
    for step in reversed(steps):
        over = step.over
        winners = (step.movers + step.winners)[over]
        for seat in range(seats):
            ahead[seat, step.games[over]] = np.eye(seats)[(winners - seat) % seats]
        targets = ahead[step.movers, step.games]
        # Train only on end-of-turn positions, because the network's other estimates are never used.
        taught = ~(over | step.mid_turn)
        lessons.append(Lesson(step.features[taught], targets[taught]))
        weight = np.where(step.mid_turn, 1, EXPERT_LAMBDA).astype(np.float32)[:, None]
        # Set the target for this seat's previous turn. Start from the best move's win chances, so
        # that a move played here at random, to explore, does not lower that target.
        ahead[step.movers, step.games] = step.best_chances + weight * (targets - step.chances)
    return _joined(lessons)


def onlooker_lesson(steps: list[Step], onlooker: Network) -> Lesson:
    """Build training data for the network that sees all hands. Later positions set targets."""
    seats = steps[0].before.seats
    ahead = np.full((len(steps[0].games), seats), 1 / seats, np.float32)
    lessons = []
    for step in reversed(steps):
        # Win chances list the moving seat first, so rotate the next move's chances by one seat.
        targets = np.roll(ahead[step.games], 1, axis=1)
        targets[step.mid_turn] = ahead[step.games[step.mid_turn]]
        targets[step.over] = np.eye(seats)[step.winners[step.over]]
        features = open_features(step.before)
        lessons.append(Lesson(features, targets))
        chances = onlooker.chances(features)
        ahead[step.games] = chances + ONLOOKER_LAMBDA * (targets - chances)
    return _joined(lessons)


def _joined(lessons: list[Lesson]) -> Lesson:
    return Lesson(*map(np.concatenate, zip(*lessons, strict=True)))
