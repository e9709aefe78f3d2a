"""Chooses the puzzle for the "Another one" button. The choice is stable until it is answered."""

from collections.abc import Sequence
from typing import NamedTuple

from accounts.models import User
from games.bots.puzzles import Difficulty, daily, from_pool, pool
from games.puzzles.models import Answer
from games.puzzles.questions import Question

SOLVED_TO_RISE = 2


class Outcome(NamedTuple):
    difficulty: Difficulty
    right: bool


def another_for(user: User | None) -> Question | None:
    """An unanswered extra puzzle near the user's level, or None if they have answered them all."""
    answers = user.puzzle_answers.all() if user else Answer.objects.none()
    latest = answers.order_by("-answered_at", "-pk")[:SOLVED_TO_RISE]
    wanted = next_difficulty([_outcome(answer) for answer in latest])
    answered = set(answers.filter(day=None).values_list("number", flat=True))
    nearest_first = sorted(Difficulty, key=lambda one: (abs(one - wanted), -one))
    fresh = (number for one in nearest_first for number in pool(one) if number not in answered)
    return next(map(Question.of_pool, fresh), None)


def next_difficulty(latest: Sequence[Outcome]) -> Difficulty:
    """One level easier after a wrong answer, harder after two right. `latest` is newest first."""
    if not latest:
        return Difficulty.EASY
    level, right = latest[0]
    if not right:
        return Difficulty(max(level - 1, Difficulty.EASY))
    solved = sum(one.right and one.difficulty >= level for one in latest[:SOLVED_TO_RISE])
    return Difficulty(min(level + 1, Difficulty.HARD)) if solved == SOLVED_TO_RISE else level


def _outcome(answer: Answer) -> Outcome:
    puzzle = daily(answer.day) if answer.day else from_pool(answer.number)
    return Outcome(puzzle.difficulty, answer.right)
