"""Corrects the networks' estimate of a move's cost (lost win chance) to match simulated games.

Moves are flagged for a high estimate, so their costs are overestimated, more so with more players.
"""

from collections.abc import Iterable, Iterator

from games.rules import CLASSIC, Move, Pig, Pigs
from games.rules.legal import outcome

ERROR_FOR_EACH_FURTHER_SEAT = 0.1


def corrected(estimate: float, *, seats: int, could_win: bool) -> float:
    """Reduce the estimate for selection bias, except for a missed win, which is always flagged."""
    error = 0 if could_win else ERROR_FOR_EACH_FURTHER_SEAT * (seats - 2)
    return round(estimate * (1 - error), 4)


def wins_passed_up(moves: Iterable[tuple[int, Move, Move | None]], *, seats: int) -> Iterator[bool]:
    """Replay a classic game's (seat, move, better move) and yield whether each better move wins."""
    pigs: Pigs = ((Pig(),) * CLASSIC.pigs_per_seat[seats],) * seats
    for seat, made, better in moves:
        yield (
            better is not None
            and CLASSIC.winner(outcome(pigs, seat, better, ruleset=CLASSIC)[0]) == seat
        )
        pigs, _ = outcome(pigs, seat, made, ruleset=CLASSIC)
