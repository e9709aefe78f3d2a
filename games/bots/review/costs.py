"""Turns the networks' estimate of a move's cost into what playouts would give.

A move is flagged when its estimate is high, so flagged moves are those whose error is high too.
The more seats, the more of an estimate is error.
"""

from collections.abc import Iterable, Iterator

from games.rules import CLASSIC, Move, Pig, Pigs
from games.rules.legal import outcome

ERROR_FOR_EACH_FURTHER_SEAT = 0.1


def corrected(estimate: float, *, seats: int, could_win: bool) -> float:
    """Passing up a win is flagged whatever its estimate, so that one needs no correction."""
    error = 0 if could_win else ERROR_FOR_EACH_FURTHER_SEAT * (seats - 2)
    return round(estimate * (1 - error), 4)


def wins_passed_up(moves: Iterable[tuple[int, Move, Move | None]], *, seats: int) -> Iterator[bool]:
    """For each seat, move and better move of a classic game: whether the better one had won."""
    pigs: Pigs = ((Pig(),) * CLASSIC.pigs_per_seat[seats],) * seats
    for seat, made, better in moves:
        yield (
            better is not None
            and CLASSIC.winner(outcome(pigs, seat, better, ruleset=CLASSIC)[0]) == seat
        )
        pigs, _ = outcome(pigs, seat, made, ruleset=CLASSIC)
