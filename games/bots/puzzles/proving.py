"""Decides by paired playouts whether a candidate's best move is far enough ahead."""

from collections.abc import Sequence
from random import Random

import numpy as np

from games.bots.playouts import wins
from games.bots.simulator.codes import Ints
from games.rules import Move, View

MARGIN = 0.05
STANDARD_ERRORS = 2
ROUND = 800  # Playouts of each move.
MOST_ROUNDS = 4


def proven_chances(seen: View, moves: Sequence[Move], rng: Random) -> dict[Move, float] | None:
    """Each move's chance, if the first beats every other by the margin beyond their noise."""
    best, runner_up, *rest = moves
    seeds = [rng.getrandbits(64) for _ in range(MOST_ROUNDS)]
    won: dict[Move, Ints] = {move: np.zeros(0, np.intp) for move in moves}

    def leads(move: Move) -> Ints:
        return won[best][: len(won[move])] - won[move]

    # Most candidates fail against the runner-up, so the other moves wait for that.
    for unproven in ([runner_up], rest):
        for number, seed in enumerate(seeds):
            if not unproven:
                break
            due = [move for move in (best, *unproven) if len(won[move]) == number * ROUND]
            for move, more in zip(due, wins(seen, due, ROUND, seed), strict=True):
                won[move] = np.append(won[move], more)
            unproven = [move for move in unproven if not _is_proven(leads(move))]
            if any(_is_hopeless(leads(move)) for move in unproven):
                return None
        if unproven:
            return None
    chances = {move: round(float(won[move].mean()), 3) for move in moves}
    # Moves get different numbers of rounds, so the chances that are shown are checked too.
    return chances if all(chances[best] - chances[move] > MARGIN for move in moves[1:]) else None


def _is_proven(leads: Ints) -> bool:
    return bool(leads.mean() - STANDARD_ERRORS * leads.std() / len(leads) ** 0.5 >= MARGIN)


def _is_hopeless(leads: Ints) -> bool:
    """Whether a lead of this size would stay unproven after every round."""
    noise_at_the_end = leads.std() / (MOST_ROUNDS * ROUND) ** 0.5
    return bool(leads.mean() - STANDARD_ERRORS * noise_at_the_end < MARGIN)
