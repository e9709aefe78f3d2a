"""Turns played games into TD(λ) training targets."""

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
    """A move's target is the same seat's estimate at its next turn, or the result before that."""
    seats = steps[0].before.seats
    # [seat, game, winner]. A game that was cut short counts as shared.
    ahead = np.full((seats, len(steps[0].games), seats), 1 / seats, np.float32)
    lessons = []
    for step in reversed(steps):
        over = step.over
        winners = (step.movers + step.winners)[over]
        for seat in range(seats):
            ahead[seat, step.games[over]] = np.eye(seats)[(winners - seat) % seats]
        targets = ahead[step.movers, step.games]
        # The network is only ever asked about the end of a turn.
        taught = ~(over | step.mid_turn)
        lessons.append(Lesson(step.features[taught], targets[taught]))
        weight = np.where(step.mid_turn, 1, EXPERT_LAMBDA).astype(np.float32)[:, None]
        # Built on the best move, so that earlier moves are not blamed for an exploring one.
        ahead[step.movers, step.games] = step.best_chances + weight * (targets - step.chances)
    return _joined(lessons)


def onlooker_lesson(steps: list[Step], onlooker: Network) -> Lesson:
    """A position's target is the onlooker's estimate one move later, or the result."""
    seats = steps[0].before.seats
    ahead = np.full((len(steps[0].games), seats), 1 / seats, np.float32)
    lessons = []
    for step in reversed(steps):
        targets = np.roll(ahead[step.games], 1, axis=1)  # The next mover is this one's seat 1.
        targets[step.mid_turn] = ahead[step.games[step.mid_turn]]
        targets[step.over] = np.eye(seats)[step.winners[step.over]]
        features = open_features(step.before)
        lessons.append(Lesson(features, targets))
        chances = onlooker.chances(features)
        ahead[step.games] = chances + ONLOOKER_LAMBDA * (targets - chances)
    return _joined(lessons)


def _joined(lessons: list[Lesson]) -> Lesson:
    return Lesson(*map(np.concatenate, zip(*lessons, strict=True)))
