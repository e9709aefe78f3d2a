"""Answering puzzles, whatever the shipped set holds."""

import json

from games.puzzles import days, services
from games.puzzles.questions import Question
from games.rules import move_to_json


def days_ago(count=0):
    return Question.of_day(days.today() - count * days.DAY)


def move_in(question, *, right=True):
    """The answer, or the worst move."""
    chances = question.puzzle.chances
    return (max if right else min)(chances, key=chances.get)


def answer(user, question, *, right=True):
    return services.answer(user=user, question=question, move=move_in(question, right=right))


def post_move(client, question, move):
    fields = {"move": json.dumps(move_to_json(move))}
    return client.post(question.answer_url, fields, headers={"HX-Request": "true"})


def post_answer(client, question, *, right=True):
    return post_move(client, question, move_in(question, right=right))
