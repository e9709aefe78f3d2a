"""Verifies by playouts (simulated games) that a candidate puzzle has one clearly best move."""

from collections.abc import Sequence
from random import Random

import numpy as np

from games.bots.playouts import wins
from games.bots.simulator.codes import Ints
from games.rules import Move, View

MARGIN = 0.05
STANDARD_ERRORS = 2
ROUND = 800  # The number of simulated games per move in each round of verification.
MOST_ROUNDS = 4


def proven_chances(seen: View, moves: Sequence[Move], rng: Random) -> dict[Move, float] | None:
    """Return each move's win rate, or None unless moves[0] reliably leads the rest by MARGIN."""
    best, runner_up, *rest = moves
    seeds = [rng.getrandbits(64) for _ in range(MOST_ROUNDS)]
    won: dict[Move, Ints] = {move: np.zeros(0, np.intp) for move in moves}

    def leads(move: Move) -> Ints:
        return won[best][: len(won[move])] - won[move]

    # Test the second-best move first, because most candidate puzzles fail against it.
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
    # `leads` compared each move with the best over only the playouts that both had. Players see
    # win rates over all of a move's playouts, so check that those differ by MARGIN too.
    return chances if all(chances[best] - chances[move] > MARGIN for move in moves[1:]) else None


def _is_proven(leads: Ints) -> bool:
    return bool(leads.mean() - STANDARD_ERRORS * leads.std() / len(leads) ** 0.5 >= MARGIN)


def _is_hopeless(leads: Ints) -> bool:
    """Whether the best move's lead is too small to become significant even after MOST_ROUNDS."""
    noise_at_the_end = leads.std() / (MOST_ROUNDS * ROUND) ** 0.5
    return bool(leads.mean() - STANDARD_ERRORS * noise_at_the_end < MARGIN)
