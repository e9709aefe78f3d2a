"""Judges each move from its player's view, so hidden cards and luck cannot affect the verdict."""

from collections.abc import Sequence
from statistics import fmean

from games.bots.expert import chances_by_move
from games.bots.review import onlooker
from games.bots.review.result import Decision, Verdict
from games.bots.sight import winning_move, wins_this_turn
from games.rules import View
from games.rules.record import RecordedMove

# A move that loses less win chance than this is not flagged: the estimate is too unreliable.
NOISE = 0.04
BLUNDER = 0.10
# Losing this much win chance per move, on average, halves a player's skill score.
HALVING_COST = 0.025
FEWEST_DECISIONS = 3


def judge(made: RecordedMove, view: View) -> Decision:
    """Judge a move and estimate the win chance that it lost. `as_shown` corrects the estimate."""
    number = len(view.history) + 1
    if made.by is not None:
        return Decision(number, made.seat, made.move, Verdict.NOT_JUDGED)
    chances = chances_by_move(view)
    win = winning_move(view)
    best = win or max(chances, key=chances.__getitem__)
    cost = chances[best] - chances[made.move]
    if cost and not win:
        # Get a second estimate of the lost win chance from the network that sees all hands, and
        # keep the smaller, so that one network's error cannot make a good move look bad.
        after_best, after_made = onlooker.chances_over_hidden_cards(view, [best, made.move])
        cost = max(0.0, min(cost, after_best - after_made))
    cost = round(cost, 4)
    # Missing a certain win is always flagged, however small the estimated cost.
    if cost < NOISE and (not win or wins_this_turn(made.move, view)):
        return Decision(number, made.seat, made.move, Verdict.SOUND, cost)
    verdict = Verdict.BLUNDER if cost >= BLUNDER else Verdict.MISTAKE
    return Decision(number, made.seat, made.move, verdict, cost, best)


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
