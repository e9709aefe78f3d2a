"""Measures whether the moves that the review flags as mistakes really lose more games."""

from collections.abc import Iterator
from random import Random

from games.bots.arena import play_record
from games.bots.levels import Level
from games.bots.playouts import wins
from games.bots.review import Decision
from games.bots.review.judging import as_shown, judge
from games.rules import Ruleset, View, view


def decisions_of_a_game(
    seats: int, rng: Random, ruleset: Ruleset
) -> Iterator[tuple[View, Decision]]:
    record = play_record([Level.NORMAL] * seats, rng, ruleset)
    for game, made in zip(record.games(), record.moves, strict=False):
        seen = view(game, made.seat)
        yield seen, as_shown(judge(made, seen), seen)


def cost_in_playouts(seen: View, decision: Decision, *, playouts: int, seed: int) -> float:
    """Return the better move's win rate minus the played move's, simulated on the same deals."""
    assert decision.better is not None
    better, made = wins(seen, [decision.better, decision.move], playouts, seed).mean(axis=1)
    return float(better - made)
