"""Fake answers to recent puzzles. Solving today's completes the demo player's week-long streak."""

from collections.abc import Sequence
from random import Random

from django.utils import timezone

from accounts.models import User
from games.climbing.badges import NEEDED, Badge
from games.puzzles import days, services
from games.puzzles.models import Answer
from games.puzzles.questions import Question
from games.rules import move_to_json

TAKES_PART, KNOWS_THE_ANSWER = 0.7, 0.6


def answer_recent_days(player: User, others: Sequence[User]) -> None:
    rng, answers = Random(0), []
    for age in range(min(NEEDED[Badge.PUZZLE_WEEK], (days.today() - days.first()).days + 1)):
        users = [user for user in others if rng.random() < TAKES_PART]
        answers += [_answer(user, age, rng) for user in ([player, *users] if age else users)]
    Answer.objects.bulk_create(answers)
    for user in (player, *others):
        services.give_badges(user)


def _answer(user: User, age: int, rng: Random) -> Answer:
    question = Question.of_day(days.today() - age * days.DAY)
    puzzle = question.puzzle
    move = puzzle.answer if rng.random() < KNOWS_THE_ANSWER else rng.choice(puzzle.view.legal)
    return Answer(
        user=user,
        number=puzzle.number,
        day=question.day,
        move=move_to_json(move),
        right=puzzle.is_right(move),
        on_its_day=True,
        answered_at=timezone.now() - age * days.DAY,
    )
