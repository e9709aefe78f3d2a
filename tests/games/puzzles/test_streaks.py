from datetime import timedelta

import pytest
from django.db import connection

from accounts.models import User
from accounts.services import create_guest
from accounts.user_data import carry_over, clear_old_rows, delete_account, download
from games.bots.puzzles import Difficulty, pool
from games.climbing.badges import NEEDED, Badge
from games.puzzles import days
from games.puzzles.models import Answer
from games.puzzles.questions import Question
from games.puzzles.selectors import answer_of, streaks_of, totals_for
from games.rules import move_to_json
from tests.matches import person
from tests.puzzles import answer, days_ago
from tests.queries import steps_for


@pytest.fixture
def live(time_machine):
    """A day for each letter, ending today: solved, wrong, or "-" for no answer."""

    def live_through(user, pattern):
        for at, letter in enumerate(pattern):
            time_machine.shift(days.DAY if at else timedelta())
            if letter != "-":
                answer(user, days_ago(), right=letter == "s")

    return live_through


def badges_of(user):
    return set(user.awards.values_list("badge", flat=True))


@pytest.mark.parametrize(
    ("pattern", "current", "longest"),
    [("-", 0, 0), ("sws", 3, 3), ("ss-", 2, 2), ("ss--", 0, 2), ("sss-s", 1, 3)],
)
def test_a_streak_is_the_days_answered_in_a_row(live, pattern, current, longest):
    live(sara := person(), pattern)
    assert streaks_of(sara) == (current, longest)


def test_catching_up_and_extra_puzzles_make_no_streak(live):
    live(sara := person(), "s-s")
    answer(sara, days_ago(1))
    answer(sara, Question.of_pool(pool(Difficulty.EASY)[0]))
    assert streaks_of(sara) == (1, 1)


@pytest.mark.parametrize(("time", "before", "after"), [("00:29", 1, 2), ("00:31", 0, 0)])
def test_an_answer_just_after_midnight_counts_for_its_day(live, time_machine, time, before, after):
    live(sara := person(), "s")
    time_machine.move_to(f"2027-01-07 {time} +03:30")
    assert streaks_of(sara).current == before
    answer(sara, days_ago(1))
    assert streaks_of(sara).current == after


def test_a_week_earns_its_badge_and_a_missed_day_costs_only_the_streak(live, time_machine):
    live(sara := person(), "wwwwww-")
    assert badges_of(sara) == set()
    assert answer(sara, days_ago()).badges == [Badge.FIRST_PUZZLE, Badge.PUZZLE_WEEK]
    live(sara, "---")
    assert streaks_of(sara) == (0, 7)
    assert len(badges_of(sara)) == 2


def test_many_solved_puzzles_earn_a_badge():
    sara, needed = person(), NEEDED[Badge.MANY_PUZZLES]
    answer(sara, days_ago(needed), right=False)
    earned = [answer(sara, days_ago(age)).badges for age in range(needed)]
    assert earned == [[Badge.FIRST_PUZZLE], *[[]] * (needed - 2), [Badge.MANY_PUZZLES]]


def test_signing_in_joins_the_streaks_and_keeps_each_first_answer(live):
    sara, guest = person(), create_guest()
    live(sara, "sssw")
    live(guest, "ssws")
    answer(sara, days_ago(1))

    carry_over(guest=guest, user=sara)

    assert streaks_of(sara) == (7, 7)
    assert Badge.PUZZLE_WEEK in badges_of(sara)
    assert [answer_of(sara, days_ago(age)).right for age in (3, 1)] == [False, False]
    assert totals_for(days_ago(3)) == (1, 0)
    assert not guest.puzzle_answers.exists()


def test_housekeeping_keeps_a_guest_who_only_answers_puzzles(live):
    guest, _idle = create_guest(), create_guest()
    live(guest, "w---")
    clear_old_rows()
    assert list(User.objects.all()) == [guest]


@pytest.mark.skipif(connection.vendor != "sqlite", reason="It counts the steps of SQLite's engine.")
@pytest.mark.parametrize("path", ["/", "/puzzle/", "/puzzle/days/", "/players/sara/"])
def test_other_peoples_earlier_answers_cost_a_page_nothing(client, path):
    answer(sara := person("sara"), days_ago())
    client.force_login(sara)
    before = steps_for(lambda: client.get(path))
    earlier = Answer.objects.values("number", "move", "right", "on_its_day").get()
    strangers = User.objects.bulk_create(User(username=f"stranger{n}") for n in range(300))
    Answer.objects.bulk_create(
        Answer(user=one, day=days_ago(1).day, **earlier) for one in strangers
    )

    assert steps_for(lambda: client.get(path)) - before < len(strangers)


def test_the_profile_shows_the_streak(live, client):
    sara = person("sara")
    assert 'id="puzzles"' not in client.get("/players/sara/").text
    live(sara, "sw")
    assert '<dd id="streak">۲</dd>' in client.get("/players/sara/").text


def test_answers_are_in_the_download_and_go_with_the_account():
    sara, question = person(), days_ago()
    answer(sara, question)
    (row,) = download(user=sara, absolute_url=str)["puzzles"]
    assert (row["day"], row["move"]) == (question.day, move_to_json(question.puzzle.answer))
    delete_account(user=sara)
    assert not Answer.objects.exists()
