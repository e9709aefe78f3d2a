import csv
import re
from io import StringIO

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import User
from games.chat import services as chat
from games.matches import snapshots
from games.models import Seed
from games.tournaments import screen
from games.tournaments.overview import overview_at
from tests.games.tournaments.evenings import (
    guests,
    hurried,
    matches_of,
    opened,
    played,
    points_of,
    started,
)
from tests.matches import as_user, people, person

pytestmark = pytest.mark.django_db


@pytest.fixture
def finished():
    return played(hurried(played(started(opened(person("سارا"), *people(3), size=2, rounds=2)))))


def test_the_lasting_page_has_the_podium_and_every_replay(finished, client):
    page = client.get(finished.get_absolute_url()).text

    assert 'id="podium"' in page
    for match in (*matches_of(finished, 1), *matches_of(finished, 2)):
        [link] = re.findall(rf'href="([^"]*{match.code}[^"]*)"', page)
        assert client.get(link).status_code == 200


@pytest.mark.parametrize("name", ["=1+1", "+SUM(A1)", "-2+3", "@cmd"])
def test_the_results_open_in_excel_with_persian_names_and_no_formula(finished, client, name):
    User.objects.filter(pk=finished.entries.last().user_id).update(kind="guest", guest_name=name)

    content = client.get(f"/t/{finished.code}/results.csv").content

    assert content.startswith(b"\xef\xbb\xbf")
    _heading, *rows = csv.reader(StringIO(content.decode("utf-8-sig")))
    assert not any(cell.startswith(("=", "+", "-", "@")) for row in rows for cell in row)
    assert any(name in row[1] for row in rows)
    assert [float(row[2]) for row in rows] == list(points_of(finished).values())
    assert all(float(row[2]) == float(row[5]) + float(row[6]) for row in rows)
    assert "سارا" in [row[1] for row in rows]


def test_a_private_one_is_listed_only_to_its_own_people(finished):
    sara, other = (entry.user for entry in finished.entries.all()[:2])
    coming = opened(sara, other, organiser=finished.organiser, name="Next week")
    match = matches_of(finished)[0]
    pages = {
        "/": coming,
        "/tournaments/": finished,
        "/players/سارا/": finished,
        match.get_absolute_url(): finished,
    }

    for path, tournament in pages.items():
        for viewer in (other, finished.organiser):
            assert tournament.code in as_user(viewer).get(path).text, path
        for viewer in (person(), None):
            assert tournament.code not in as_user(viewer).get(path).text, path


def test_the_big_screen_depends_on_no_hand_and_no_chat():
    sara, nima = people(2)
    tournament = started(opened(sara, nima))
    [match] = matches_of(tournament)

    def shown():
        snapshots.forget_all()
        screen._render.cache_clear()
        page = as_user(sara).get(f"/t/{tournament.code}/screen/").text
        return page[page.index('id="stage"') : page.index("<template")]

    before = shown()
    Seed.objects.filter(match=match).update(secret=bytes(32))
    chat.say_text(place=match, user=nima, text="Hello")

    assert shown() == before
    assert before.count('class="pig') == 10


def test_the_big_screen_comes_round_to_every_table_and_player(clock):
    tournament = started(opened(*guests(40), size=2))
    tables, entries = set(), set()

    for _ in range(9):  # Below the five leaders, 35 players are shown four at a time.
        clock.shift(screen.TURNS_EVERY)
        _version, html = screen.render(overview_at(tournament.code), "en")
        tables |= set(re.findall(r'id="table-(\d+)"', html))
        entries |= set(re.findall(r'data-entry="(\d+)"', html))

    assert (len(tables), len(entries)) == (20, 40)


def test_names_stay_text(client):
    tournament = opened(name="<b>Cup</b>")

    for path in ("", "screen/", "report/"):
        page = client.get(f"/t/{tournament.code}/{path}").text
        assert "&lt;b&gt;Cup" in page
        assert "<b>Cup" not in page


def test_the_page_makes_as_many_queries_for_a_crowd_as_for_a_few():
    def queries(players):
        browser = as_user(players[0])
        tournament = started(opened(*players))
        with CaptureQueriesContext(connection) as made:
            assert browser.get(tournament.get_absolute_url()).status_code == 200
        return len(made)

    queries(guests(2))  # Fills the caches that every page shares.
    assert queries(guests(40)) == queries(guests(4))
