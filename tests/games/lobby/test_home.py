import re

import pytest

from accounts.services import create_guest
from games.lobby.quick_match import queue
from games.lobby.quick_match.views import search_context
from games.matches import presence
from tests.matches import (
    advance,
    as_user,
    dealt,
    in_english,
    people,
    person,
    waiting,
)
from tests.queries import queries_for
from tests.rooms import gathered

pytestmark = pytest.mark.django_db


def test_your_matches_leads_back_to_each_match_in_progress():
    user = person()
    own, others = [waiting(user), dealt(user, bots=1)], dealt(*people(2))
    page = as_user(user).get("/").text
    assert [match.get_absolute_url() in page for match in [*own, others]] == [True, True, False]


def test_the_home_page_takes_as_many_queries_for_many_tables_as_for_one():
    user = person()
    client = as_user(user)
    dealt(user, person(), public=True)
    few = queries_for(client, "/")
    for _ in range(5):
        dealt(user, *people(2), public=True)
    assert len(queries_for(client, "/")) == len(few) <= 20


def test_the_home_page_takes_as_many_queries_for_many_rooms_as_for_one():
    client = as_user(sara := person())
    gathered(sara, person())
    client.get("/")
    few = queries_for(client, "/")
    for _ in range(5):
        gathered(sara, *people(3))
    assert len(queries_for(client, "/")) == len(few)


def test_your_matches_says_where_it_is_your_turn():
    users = people(3)
    match = dealt(*users)
    advance(match, 4)
    assert ["نوبت توست" in as_user(user).get("/").text for user in users] == [False, True, False]


def test_your_matches_marks_the_one_on_one_phone():
    dealt(sara := person(), person())
    dealt(sara, companions=["Nilu"])
    assert in_english(sara).get("/matches/").text.count("On one phone") == 1


def test_a_search_counts_only_those_who_would_sit_at_its_table():
    users = people(3)
    for user, size in zip(users, (6, 2, None), strict=True):
        queue.search(user=user, size=size)
        queue.renew(user=user)
    assert [search_context(user)["waiting"] for user in users] == [2, 2, 3]


def test_people_online_are_each_user_once_and_every_stranger():
    assert presence.people_online() == 0
    sara, nima = people(2)
    for worker, users in (("one", {sara.pk}), ("two", {sara.pk, nima.pk})):
        presence.sign_on(worker=worker)
        here = presence.Attendance(frozenset(users), strangers=3)
        presence.report(worker=worker, places={dealt(sara, nima).pk: here})
    assert presence.people_online() == 2 + 6


def test_the_lobby_does_not_count_the_reader_among_those_waiting():
    sara, nima = people(2)
    queue.search(user=sara)
    queue.renew(user=sara)
    pages = [in_english(user).get("/").text for user in (sara, nima)]
    assert ["1 waiting now" in page for page in pages] == [False, True]


def test_the_home_pages_choices_say_what_they_are():
    persian = as_user(None).get("/").text
    assert [words for words in ("بازی‌های دیگر", "چندنفره با یک گوشی") if words not in persian] == []
    assert ">Auto<" in in_english().get("/").text
    assert "Find players" in in_english().get("/play/options/").text
    queue.search(user=(user := person()))
    assert "تا حریف پیدا شود" in as_user(user).get("/").text


@pytest.mark.parametrize(("how_many", "has_link"), [(3, False), (5, True)])
def test_three_matches_are_shown_and_the_rest_are_a_tap_away(how_many, has_link):
    browser = as_user(user := person())
    matches = [dealt(user, person()) for _ in range(how_many)]
    home, everything = browser.get("/").text, browser.get("/matches/").text
    assert sum(home.count(match.code) for match in matches) == 3
    assert ('href="/matches/"' in home) == has_link
    assert all(match.code in everything for match in matches)


def test_an_empty_site_shows_a_guest_no_empty_list_and_no_plea_to_register():
    page = in_english(create_guest()).get("/").text.partition("<main>")[2]
    assert [words for words in ("Open tables", "Your matches", "Register") if words in page] == []


def test_the_tabs_lead_to_what_one_can_do_alone_and_the_footer_to_the_rest():
    page = as_user(None).get("/rules/").text
    tabs = page.partition("<nav")[2].partition("</nav>")[0]
    footer = page.partition("<footer")[2]
    assert re.findall(r'href="(/[a-z/]*)"', tabs) == ["/", "/path/", "/puzzle/", "/rules/"]
    assert re.findall(r'href="(/[a-z/]*)"', footer)[:3] == [
        "/leaderboard/",
        "/replays/",
        "/tournaments/",
    ]
    assert "<button" not in footer
