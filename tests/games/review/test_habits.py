"""The most common kind of mistake, on a player's own progress page."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from games.matches import practice
from games.models import Match, Origin, Seat, StoredMove, StoredReview
from games.review import habits
from games.review.slips import Slip
from games.rules import CLASSIC, PRETTY, Game
from tests.finished import miss_wins, reviewed
from tests.matches import dealt, in_english, now_at, person
from tests.rooms import guest

pytestmark = pytest.mark.django_db


@pytest.fixture
def sara():
    return person("sara")


def careless(user, times, *, ruleset=CLASSIC):
    """A reviewed match in which the user missed some wins, and those positions' addresses."""
    match = dealt(user, person(), ruleset=ruleset)
    missed = miss_wins(match, times)
    reviewed(match := now_at(match).match)
    return match, [reverse("try_again", args=[match.code, number]) for number in missed]


def progress(user):
    return in_english(user).get("/progress/", follow=True).text


def offered(page):
    return re.findall(r'href="(/m/\w+/review/\d+/)"', page)


def count(user):
    habit = habits.habit_of(user)
    return len(habit.mistakes) if habit else 0


@pytest.fixture
def with_a_habit(sara):
    """Sara missed three wins in these two matches."""
    return careless(sara, 1)[0], careless(sara, 2)[0]


@pytest.mark.parametrize("someone", [person, guest])
def test_the_page_names_the_habit_and_offers_its_positions_from_both_rulesets(someone):
    user = someone("Sara")
    (_, earlier), (_, later) = careless(user, 1), careless(user, 2, ruleset=PRETTY)
    page = progress(user)
    assert "Your most common mistake is missing a move that wins the game." in page
    assert "It happened 3 times" in page
    assert "css/pretty" in page
    assert offered(page) == [*later, *earlier]
    assert {in_english(user).get(url).status_code for url in offered(page)} == {200}


def test_only_the_latest_six_positions_are_offered(sara):
    (_, earlier), (_, later) = careless(sara, 4), careless(sara, 4)
    assert offered(page := progress(sara)) == [*later, *earlier[:2]]
    assert "It happened 8 times" in page


def test_nobody_else_sees_it(sara, with_a_habit):
    assert 'id="habits"' in progress(sara)
    for reader in (None, person(), person(is_staff=True, is_superuser=True)):
        page = in_english(reader).get("/players/sara/").text
        assert ('id="habits"' in page, offered(page)) == (False, [])
    assert 'id="habits"' not in progress(None)


@pytest.mark.parametrize("misses", [[], [1, 1], [5, 0]])
def test_a_few_mistakes_or_one_bad_match_are_no_habit(sara, misses):
    for times in misses:
        careless(sara, times)
    assert 'id="habits"' not in progress(sara)


def test_the_most_common_kind_beats_a_graver_one(sara, with_a_habit, monkeypatch):
    careless(sara, 4)
    slips = iter([Slip.MISSED_WIN] * 3 + [Slip.KEPT_CARDS] * 4)
    monkeypatch.setattr(habits, "slip_of", lambda *mistake: next(slips))
    assert habits.habit_of(sara).slip is Slip.KEPT_CARDS


def test_the_page_starts_no_review_and_waits_for_none(sara, with_a_habit):
    StoredReview.objects.all().delete()
    StoredReview.objects.create(match=with_a_habit[0])
    assert 'id="habits"' not in progress(sara)
    assert list(StoredReview.objects.values_list("state", flat=True)) == ["waiting"]


@pytest.mark.parametrize(("seat", "is_hers"), [(0, True), (1, False)])
def test_on_a_shared_phone_only_the_players_own_seat_counts(sara, seat, is_hers):
    for _ in range(2):
        match = dealt(sara, companions=["Baba"])
        miss_wins(match, 2, seat=seat)
        reviewed(now_at(match).match)
    assert ('data-habit="missed_win"' in progress(sara)) is is_hers


@pytest.mark.parametrize("by", StoredMove.By.values)
def test_moves_made_for_the_player_are_not_theirs(sara, with_a_habit, by):
    match, _ = careless(sara, 2)
    assert count(sara) == 5
    match.moves.update(by=by)
    StoredReview.objects.filter(pk=match.pk).delete()
    reviewed(match)
    assert count(sara) == 3


def test_the_moves_that_a_practice_was_given_are_not_the_players(sara, with_a_habit):
    match = with_a_habit[1]
    start = practice.Start.at(match, moves=match.move_count - 1, seat=0)
    miss_wins(again := practice.play_on(user=sara, start=start), 0)
    reviewed(now_at(again).match)
    assert count(sara) == 3


def test_a_lessons_moves_are_not_the_players(sara, with_a_habit):
    Match.objects.filter(pk=careless(sara, 2)[0].pk).update(origin=Origin.LESSON)
    assert count(sara) == 3


def test_an_old_habit_fades(sara, with_a_habit, monkeypatch):
    monkeypatch.setattr(habits, "MOST_MATCHES", 2)
    assert count(sara) == 3
    careless(sara, 0)
    assert count(sara) == 0


def test_a_second_visit_replays_nothing_and_reads_no_review(sara, with_a_habit, monkeypatch):
    first = habits.habit_of(sara)
    monkeypatch.delattr(Game, "after")
    with CaptureQueriesContext(connection) as queries:
        assert habits.habit_of(sara) == first
    assert len(queries) == 2
    assert not any('"result"' in query["sql"] for query in queries)


@pytest.mark.parametrize(("moves", "read"), [(2000, 0), (500, 4), (100, 20), (30, 20)])
def test_a_visit_reads_a_bounded_number_of_moves(sara, moves, read):
    for _ in range(22):
        match = Match.objects.create(state=Match.State.FINISHED, size=2, move_count=moves)
        Seat.objects.create(match=match, index=0, user=sara)
        StoredReview.objects.create(match=match, state="done", result={"decisions": []})
    with CaptureQueriesContext(connection) as queries:
        habits.habit_of(sara)
    assert sum('"result"' in query["sql"] for query in queries) == read
