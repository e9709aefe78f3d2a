"""Judges each move from its player's view, so hidden cards and luck cannot affect the verdict."""

from collections.abc import Sequence
from functools import partial
from statistics import fmean

from games.bots.expert import chances_by_move
from games.bots.review import onlooker
from games.bots.review.options import Option, pack
from games.bots.review.result import NOISE, Decision, Verdict
from games.bots.sight import on_first_like_pig, winning_move, wins_this_turn
from games.rules import Move, View
from games.rules.record import RecordedMove

BLUNDER = 0.10
# Losing this much win chance per move, on average, halves a player's skill score.
HALVING_COST = 0.025
FEWEST_DECISIONS = 3


def judge(made: RecordedMove, view: View) -> Decision:
    """Judge a move and estimate its cost: the win chance lost, compared with the best move.

    The networks tend to overestimate the cost, so `as_shown` scales it down for display.
    """
    chances, win = chances_by_move(view), winning_move(view)
    best = win or max(chances, key=chances.__getitem__)
    options = pack(_options(chances, view, best=best))
    decided = partial(Decision, len(view.history) + 1, made.seat, made.move, packed_options=options)
    if made.by is not None:
        return decided(Verdict.NOT_JUDGED)
    cost = chances[best] - chances[made.move]
    if cost and not win:
        # `cost` comes from one neural network. Ask a second (the onlooker) and keep the smaller
        # cost, so that one network's error cannot make a good move look bad.
        after_best, after_made = onlooker.chances_over_hidden_cards(view, [best, made.move])
        cost = max(0.0, min(cost, after_best - after_made))
    cost = round(cost, 4)
    # Missing a certain win is always flagged, however small the estimated cost.
    if cost < NOISE and (not win or wins_this_turn(made.move, view)):
        return decided(Verdict.SOUND, cost)
    verdict = Verdict.BLUNDER if cost >= BLUNDER else Verdict.MISTAKE
    return decided(verdict, cost, best)


def _options(chances: dict[Move, float], view: View, *, best: Move) -> tuple[Option, ...]:
    distinct = [move for move in chances if move == on_first_like_pig(move, view)]
    distinct.sort(key=lambda move: (move != best, -chances[move]))
    return tuple(Option(move, round(chances[move], 4)) for move in distinct)


def as_shown(decision: Decision, view: View) -> Decision:
    return decision.corrected(seats=len(view.pigs), could_win=winning_move(view) is not None)


def skill(decisions: Sequence[Decision], seat: int) -> float | None:
    costs = [
        decision.cost
        for decision in decisions
        if decision.seat == seat and decision.verdict is not Verdict.NOT_JUDGED
    ]
    if len(costs) < FEWEST_DECISIONS:
        return None
    return round(100 * float(0.5 ** (fmean(costs) / HALVING_COST)), 1)
