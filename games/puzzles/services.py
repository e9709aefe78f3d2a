from typing import NamedTuple

from django.db import transaction

from accounts.models import User
from accounts.sanctions import ensure_may_play
from accounts.services import lock_acting_user
from games.climbing import awards
from games.climbing.badges import NEEDED, Badge
from games.puzzles import days, selectors
from games.puzzles.models import Answer
from games.puzzles.questions import Question
from games.rules import Move, move_to_json
from khouki_site.common.limits import RateLimit

ANSWERS = RateLimit("puzzle-answers", 60, 60)


class Answered(NamedTuple):
    answer: Answer
    badges: list[Badge]  # The badges that this answer has just earned.


def answer(*, user: User, question: Question, move: Move) -> Answered:
    """Store the move if it is the user's first answer to the puzzle. Returns their first answer."""
    ANSWERS.hit(user.pk)
    ensure_may_play(user)
    with transaction.atomic():
        # The lock prevents a race with another tab, or with a guest's answers being merged in.
        lock_acting_user(user)
        if first := selectors.answer_of(user, question):
            return Answered(first, [])
        stored = user.puzzle_answers.create(
            number=question.puzzle.number,
            day=question.day,
            move=move_to_json(move),
            right=question.puzzle.is_right(move),
            on_its_day=question.day is not None and question.day >= days.oldest_in_time(),
        )
        return Answered(stored, give_badges(user))


def give_badges(user: User) -> list[Badge]:
    solved = selectors.totals_of(user).solved
    earned = {
        Badge.FIRST_PUZZLE: solved > 0,
        Badge.PUZZLE_WEEK: selectors.streaks_of(user).longest >= NEEDED[Badge.PUZZLE_WEEK],
        Badge.MANY_PUZZLES: solved >= NEEDED[Badge.MANY_PUZZLES],
    }
    return awards.give(user=user, badges=[badge for badge, holds in earned.items() if holds])
