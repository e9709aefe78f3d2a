from unittest.mock import patch

import pytest

from games.bots.puzzles import Difficulty, pool
from games.puzzles import choosing
from tests.matches import as_user, person
from tests.puzzles import answer, days_ago, post_answer

EASY, MEDIUM, HARD = Difficulty


def another(client):
    return client.get("/puzzle/more/", follow=True).context.get("question")


def test_it_gets_harder_with_success_and_easier_after_a_miss(client):
    asked = []
    for right in (True, True, True, True, True, True, False, False, False):
        asked.append(another(client))
        assert another(client) == asked[-1]
        post_answer(client, asked[-1], right=right)

    levels = [question.puzzle.difficulty for question in asked]
    assert levels == [EASY, EASY, MEDIUM, MEDIUM, HARD, HARD, HARD, MEDIUM, EASY]
    assert len({question.puzzle.number for question in asked}) == len(asked)
    assert {question.day for question in asked} == {None}


@pytest.mark.parametrize("level", Difficulty)
def test_it_goes_on_from_the_daily_puzzle(level):
    week = map(days_ago, range(7))
    answer(sara := person(), next(one for one in week if one.puzzle.difficulty == level))
    assert choosing.another_for(sara).puzzle.difficulty == level


def test_when_a_level_runs_out_the_nearest_is_used_and_at_last_the_days():
    client, levels = as_user(person()), []
    with patch.object(choosing, "pool", lambda level: pool(level)[:1]):
        for _ in Difficulty:
            post_answer(client, question := another(client), right=False)
            levels.append(question.puzzle.difficulty)
        assert client.get("/puzzle/more/").url == "/puzzle/days/"
    assert levels == [EASY, MEDIUM, HARD]
