"""Rules that hold for every address. The routes are discovered, so a new one is covered."""

import re

import pytest
from django.contrib.auth import get_user
from django.test import Client
from django.urls import is_valid_path

from games.matches import leaving
from games.models import Room
from games.tournaments.models import Tournament
from tests import rooms
from tests.games.moderation.scenes import administrator, quarrel, sanctioned
from tests.games.tournaments.evenings import fresh, opened, played, started
from tests.matches import PASSWORD, as_user, dealt, person, quick, waiting
from tests.routes import every_path

pytestmark = pytest.mark.django_db

# Each changes one thing about a request that must not change the body without a Vary.
OTHER_REQUESTS = {
    "HX-Request": "true",
    "Cookie": "django_language=en; theme=dark",
    "Accept-Encoding": "gzip",
    "Accept-Language": "de",
    "Accept": "application/json",
    "User-Agent": "Mozilla/5.0 (iPhone)",
    "X-Requested-With": "XMLHttpRequest",
}


@pytest.fixture
def sara(time_machine):
    time_machine.move_to("2026-12-25 12:00 +03:30", tick=False)
    return administrator("sara")


@pytest.fixture
def paths(sara):
    """Every route: for a match of Sara's in each state, and for a row of each list."""
    nima = person()
    leaving.resign(match_id=(finished := quick(sara, nima)).pk, user=nima)
    rows = (quarrel(), sanctioned(nima), nima, finished)
    matches = (finished, dealt(sara, person()), waiting(sara, nima, size=3))
    # A tournament in each stage shares a code with one of the matches.
    for match, players in zip(matches, ([sara, nima], [nima, person()], []), strict=True):
        tournament = opened(*players, organiser=sara, rounds=1)
        if players:
            (played if match is finished else fresh)(started(tournament))
        Tournament.objects.filter(pk=tournament.pk).update(code=match.code)
    # So does a room: at a result, during a game, and before its first.
    for match, play in zip(matches, (rooms.played, rooms.deal, None), strict=True):
        room = rooms.named(sara, nima)
        if play:
            play(room, sara)
        Room.objects.filter(pk=room.pk).update(code=match.code)
    values = {"name": "sara", "user_id": nima.pk, "reference": room.reference}
    found = {
        path
        for match in matches
        for row in (*rows, room)
        for path in every_path(skip=(), code=match.code, pk=row.pk, **values)
    }
    assert [path for path in found if not is_valid_path(path)] == [], "Give its argument a value"
    return sorted(found)


def body_of(answer):
    return re.sub(rb'name="csrfmiddlewaretoken" value="\w+"', b"", answer.getvalue())


def is_a_whole_page(answer):
    return answer.status_code == 200 and b"</html>" in answer.content


@pytest.fixture
def post_only(sara, paths, settings):
    """The paths that refuse a GET when nothing steps in."""
    middleware = settings.MIDDLEWARE
    settings.MIDDLEWARE = [name for name in middleware if not name.endswith("forgiving_links")]
    browser = as_user(sara)
    found = [path for path in paths if browser.get(path).status_code == 405]
    settings.MIDDLEWARE = middleware
    assert {"/play/bot/", "/accounts/logout/", "/admin/pause/"} < set(found)
    return found


def test_an_address_that_takes_only_post_opens_a_page(sara, post_only):
    for browser in (as_user(sara), Client()):
        answers = {path: browser.get(path, follow=True) for path in post_only}
        assert [path for path, answer in answers.items() if not is_a_whole_page(answer)] == []


def test_signing_in_with_such_an_address_as_next_opens_a_page(post_only):
    for path in post_only:
        browser, fields = Client(), {"username": "sara", "password": PASSWORD, "next": path}
        assert is_a_whole_page(browser.post("/accounts/login/", fields, follow=True)), path
        assert get_user(browser).is_authenticated, path


def test_a_post_to_an_address_that_takes_none_is_explained(paths):
    refused = [answer for path in paths if (answer := Client().post(path)).status_code == 405]
    assert refused
    assert all("</html>" in answer.text and "GET" in answer["Allow"] for answer in refused)


def test_no_page_can_come_back_from_a_cache_after_signing_out(sara, paths):
    browser = as_user(sara)
    answers = {path: browser.get(path) for path in paths}
    assert [path for path in paths if "no-store" not in answers[path]["Cache-Control"]] == []

    # The back/forward cache ignores that header, so each page needs a script that imports page.js.
    pages = {
        path: answer.text
        for path, answer in answers.items()
        if not answer.streaming and is_a_whole_page(answer)
    }
    assert {"/accounts/settings/", "/admin/"} < set(pages)
    script = re.compile(r"js/(site|panel|offline/\w+)\.")
    assert [path for path in pages if not script.search(pages[path])] == []


@pytest.mark.parametrize("is_signed_in", [False, True])
def test_no_address_has_two_bodies_without_vary(sara, paths, is_signed_in):
    browser, differing = as_user(sara if is_signed_in else None), set()
    for path in paths:
        browser.get(path)  # A first visit may start something, such as a review.
        usual = browser.get(path)
        body = body_of(usual)
        for header, value in OTHER_REQUESTS.items():
            other = browser.get(path, headers={header: value})
            if body_of(other) != body:
                differing.add(header)
                assert header in usual["Vary"].split(", "), (path, header)
                assert header in other["Vary"].split(", "), (path, header)
    assert {"HX-Request", "Cookie", "Accept-Encoding"} <= differing
