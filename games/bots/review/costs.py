"""Corrects the networks' estimate of a move's cost (lost win chance) to match simulated games.

The review picks out the moves with the highest estimates, which tend to be overestimates (selection
bias). The bias grows with the number of players.
"""

from collections.abc import Iterable, Iterator

from games.rules import CLASSIC, Move, Pig, Pigs
from games.rules.legal import outcome

ERROR_FOR_EACH_FURTHER_SEAT = 0.1


def corrected(estimate: float, *, seats: int, could_win: bool) -> float:
    """Scale down a move's overestimated cost, unless the player passed up an immediate win."""
    error = 0 if could_win else ERROR_FOR_EACH_FURTHER_SEAT * (seats - 2)
    return round(estimate * (1 - error), 4)


def wins_passed_up(moves: Iterable[tuple[int, Move, Move | None]], *, seats: int) -> Iterator[bool]:
    """For each (seat, move made, advised move) of a game, yield whether the advised move wins."""
    pigs: Pigs = ((Pig(),) * CLASSIC.pigs_per_seat[seats],) * seats
    for seat, made, better in moves:
        yield (
            better is not None
            and CLASSIC.winner(outcome(pigs, seat, better, ruleset=CLASSIC)[0]) == seat
        )
        pigs, _ = outcome(pigs, seat, made, ruleset=CLASSIC)
