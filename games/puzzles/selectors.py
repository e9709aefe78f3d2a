from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from django.db.models import Count, Q, QuerySet

from accounts.models import User
from games.puzzles import days
from games.puzzles.models import Answer
from games.puzzles.questions import Question


class Totals(NamedTuple):
    answered: int
    solved: int


class Streaks(NamedTuple):
    current: int
    longest: int


class Day(NamedTuple):
    question: Question
    right: bool | None  # None if the user has not answered that day's puzzle.


def answer_of(user: User, question: Question) -> Answer | None:
    return _answers_to(question).filter(user=user).first()


def totals_for(question: Question) -> Totals:
    return _totals(_answers_to(question))


def totals_of(user: User) -> Totals:
    return _totals(user.puzzle_answers.all())


def streaks_of(user: User) -> Streaks:
    dates = results_in_time(user)
    return Streaks(days.streak(dates), days.longest_streak(dates))


def results_in_time(user: User) -> dict[date, bool]:
    """Whether the user was right, for each day whose puzzle they answered on that day."""
    in_time = user.puzzle_answers.filter(on_its_day=True)
    return {day: right for day, right in in_time.values_list("day", "right") if day}


def calendar(user: User | None, dates: Sequence[date]) -> list[Day]:
    answers = user.puzzle_answers.filter(day__in=dates) if user else Answer.objects.none()
    results = dict(answers.values_list("day", "right"))
    return [Day(Question.of_day(day), results.get(day)) for day in dates]


def _answers_to(question: Question) -> QuerySet[Answer]:
    return Answer.objects.filter(number=question.puzzle.number, day=question.day)


def _totals(answers: QuerySet[Answer]) -> Totals:
    # Counting `right` instead of the id allows an index-only scan.
    solved = Count("right", filter=Q(right=True))
    return Totals(**answers.aggregate(answered=Count("right"), solved=solved))
