"""Whether the moves that the review calls mistakes really lose more games."""

from collections.abc import Iterator
from random import Random

import numpy as np

from games.bots.arena import play_record
from games.bots.learning.selfplay import play
from games.bots.learning.weights import shipped
from games.bots.levels import Level
from games.bots.review import Decision
from games.bots.review.judging import judge
from games.bots.simulator.actions import action_number
from games.bots.simulator.positions import roll_dice
from games.bots.simulator.setups import guesses
from games.rules import Move, View, view


def decisions_of_a_game(seats: int, rng: Random) -> Iterator[tuple[View, Decision]]:
    """The review's verdict on each move of a fresh game among normal bots."""
    record = play_record([Level.NORMAL] * seats, rng)
    for game, made in zip(record.games(), record.moves, strict=False):
        seen = view(game, made.seat)
        yield seen, judge(made, seen)


def cost_in_playouts(seen: View, decision: Decision, *, playouts: int, seed: int) -> float:
    """How much more often the better move wins. One seed gives both the same cards."""
    assert decision.better is not None
    better = _wins(seen, decision.better, playouts, np.random.default_rng(seed))
    made = _wins(seen, decision.move, playouts, np.random.default_rng(seed))
    return (better - made) / playouts


def _wins(seen: View, move: Move, playouts: int, rng: np.random.Generator) -> int:
    """The hidden cards are dealt anew for each playout, and the expert plays every seat."""
    dealt = guesses(seen, playouts, rng)
    moved = dealt.after(np.full(playouts, action_number(move, seen)))
    if moved.won.all():
        return playouts
    following = moved.refilled(roll_dice(playouts, rng)).passed_on()
    steps = enumerate(play(shipped(dealt.seats).expert, following, rng), start=1)
    return sum(int(step.won.sum()) for number, step in steps if number % dealt.seats == 0)
