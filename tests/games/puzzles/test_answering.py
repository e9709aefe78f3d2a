import re
from dataclasses import replace
from datetime import date
from unittest.mock import patch

import pytest
from django.test import Client
from django.utils.html import strip_tags

from accounts.models import Sanction, User
from games.bots.puzzles import FIRST_DAY, Difficulty, Theme, daily, pool
from games.puzzles import days, questions, selectors, services
from games.puzzles.models import Answer
from games.puzzles.questions import Question
from games.rules import Card, Exchange
from games.table.reasons import why
from khouki_site.common.refusals import TooFast
from tests.games.moderation.scenes import sanctioned
from tests.matches import as_user, people, person
from tests.puzzles import answer, days_ago, move_in, post_answer, post_move


def in_english(user=None):
    client = as_user(user)
    client.cookies["django_language"] = "en"
    return client


def text_of(response, element_id):
    found = re.search(rf'<(\w+) [^>]*id="{element_id}"[^>]*>(.*?)</\1>', response.text, re.S)
    return found and strip_tags(found[2]).strip()


def test_everyone_has_the_puzzle_of_the_sites_day(time_machine):
    time_machine.move_to("2027-01-05 21:00 +00:00")  # Past midnight in Tehran.
    abroad = as_user(person())
    abroad.cookies["zone"] = "America/Toronto"
    for client in (Client(), abroad):
        assert client.get("/puzzle/").context["question"].puzzle == daily(date(2027, 1, 6))


@pytest.mark.parametrize("path", ["/", "/puzzle/", "/puzzle/days/"])
def test_a_page_is_the_same_whatever_the_answer_is(client, path):
    real = days_ago().puzzle
    other = replace(
        real,
        chances={move: 1 - chance for move, chance in real.chances.items()},
        theme=next(theme for theme in Theme if theme != real.theme),
    )
    pages = []
    for puzzle in (real, other):
        with patch.object(questions, "daily", return_value=puzzle):
            pages.append(re.sub(r'token" value="\w+"', "", client.get(path).text))
    assert pages[0] == pages[1]
    assert not User.objects.exists()


def test_a_visitor_who_answers_becomes_a_guest_and_is_told_why():
    client, question = in_english(), days_ago()
    wrong, puzzle = move_in(question, right=False), question.puzzle
    for user, right in zip(people(3), (True, True, False), strict=True):
        answer(user, question, right=right)
    answer(person(), days_ago(1))

    verdict = post_move(client, question, wrong)

    assert User.objects.get(kind=User.Kind.GUEST).puzzle_answers.get().right is False
    percents = [str(round(100 * puzzle.chance(move))) for move in (puzzle.answer, wrong)]
    assert re.findall(r"<b>(\d+)%</b>", verdict.text) == percents
    assert text_of(verdict, "solved-by") == "2 of 4 solved it"
    assert text_of(verdict, "streak") == "1 day in a row"
    persian = as_user(User.objects.get(kind=User.Kind.GUEST)).get("/puzzle/")
    names = question.exercise_for(None).names
    assert text_of(persian, "reason") == strip_tags(why(puzzle.reason(wrong), names, you=True))


def test_every_legal_move_of_a_week_gets_a_verdict(settings):
    settings.LIMIT_FACTOR = 10
    client = as_user(person())
    for question in map(days_ago, range(7)):
        puzzle = question.puzzle
        for move in puzzle.view.legal:
            Answer.objects.all().delete()
            verdict = post_move(client, question, move)
            is_best = puzzle.chance(move) == max(puzzle.chances.values())
            assert ("data-right" in verdict.text) == is_best
            assert text_of(verdict, "reason")


def test_only_the_first_answer_counts_in_any_tab():
    sara, question = person(), days_ago()
    post_answer(as_user(sara), question, right=False)

    second = post_answer(as_user(sara), question)

    assert "data-right" not in second.text
    assert text_of(second, "answered-before")
    assert selectors.totals_for(question) == (1, 0)
    assert "Nobody else" in text_of(in_english(sara).get("/puzzle/"), "solved-by")
    page = as_user(sara).get("/puzzle/")
    assert text_of(page, "reason")
    assert "data-card" not in page.text


def test_the_share_line_depends_only_on_the_day_and_the_outcome():
    question, lines = days_ago(), {True: set(), False: set()}
    for move in question.puzzle.chances:
        verdict = post_move(in_english(), question, move)
        lines[question.puzzle.is_right(move)].add(text_of(verdict, "share-line"))
    start, link = "🐷 Khouki's puzzle of 5 Jan 2027:", "http://testserver/puzzle/2027-01-05/"
    assert lines == {
        True: {f"{start} I solved it! Can you? {link}"},
        False: {f"{start} It fooled me! Can you solve it? {link}"},
    }


def test_a_puzzle_to_come_cannot_be_fetched_or_answered(client):
    tomorrow = days.today() + days.DAY
    by_date, by_number = Question(daily(tomorrow), tomorrow), Question(daily(tomorrow))
    before_the_first = Question(daily(FIRST_DAY - days.DAY), FIRST_DAY - days.DAY)
    for question in (by_date, by_number, before_the_first):
        assert client.get(question.get_absolute_url()).status_code == 404
        assert post_answer(client, question).status_code == 404
    assert "not open yet" in in_english().get(by_date.get_absolute_url()).text
    assert not Answer.objects.exists()


@pytest.mark.parametrize("end", ["2026-02-30/", "0000-01-01/", "9999-12-31/", f"more/{10**30}/"])
def test_an_impossible_address_is_not_found(client, end):
    assert client.get(f"/puzzle/{end}").status_code == 404


@pytest.mark.parametrize("typed", ["۲۰۲۷-۰۱-۰۴/", "2027-01-04", "2027-01-04/،", "2027-01-04/)."])
def test_a_link_that_a_messenger_mangled_opens_its_day(client, typed):
    assert client.get(f"/puzzle/{typed}", follow=True).context["question"] == days_ago(1)


def test_a_bad_move_is_refused_and_uses_up_nothing(client):
    question = days_ago()
    not_held = next(card for card in Card if card not in question.puzzle.view.hand)
    assert client.post(question.answer_url, {"move": "mud"}).status_code == 400
    assert 'id="refusal"' in post_move(client, question, Exchange((not_held,))).text
    assert not User.objects.exists()
    assert "data-right" in post_answer(client, question).text


def test_a_banned_player_cannot_answer():
    sanctioned(sara := person())
    Sanction.objects.update(kind=Sanction.Kind.BAN)
    assert post_answer(as_user(sara), days_ago()).status_code == 403
    assert not Answer.objects.exists()


def test_answers_are_limited():
    sara, question = person(), Question.of_pool(pool(Difficulty.EASY)[0])
    for _ in range(services.ANSWERS.count):
        answer(sara, question)
    with pytest.raises(TooFast):
        answer(sara, days_ago())


def test_the_list_of_days_runs_from_today_to_the_first_and_shows_ones_results():
    sara = person()
    answer(sara, days_ago(1))
    answer(sara, days_ago(2), right=False)
    answer(person(), days_ago())
    client = as_user(sara)

    def listed(page):
        return client.get("/puzzle/days/", {"page": page}).context["days"]

    results = [None, True, False, None]
    assert listed("x")[:4] == list(zip(map(days_ago, range(4)), results, strict=True))
    assert listed(9999)[-1].question.day == FIRST_DAY
    assert "<b>سه‌شنبه</b>" in client.get("/puzzle/days/").text


def test_the_home_page_offers_the_puzzle_and_then_shows_how_it_went():
    client = in_english(sara := person())
    assert "What is your best move?" in text_of(client.get("/"), "todays-puzzle")
    answer(sara, days_ago())
    assert re.search(r"1 day in a row\s+Solved", text_of(client.get("/"), "todays-puzzle"))
