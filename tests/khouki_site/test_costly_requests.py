"""Length, sign-in and rate are checked before any costly work."""

from unittest.mock import patch

import pytest
from django.apps import apps
from django.db.models import NOT_PROVIDED

from accounts.models import BlockedWord
from accounts.services import create_guest
from games.chat import services as chat
from games.matches import endings
from games.models import Match
from games.replays import rates
from tests.forms import form_at
from tests.games.tournaments.evenings import opened
from tests.matches import as_user, dealt, in_english, person
from tests.routes import every_path

pytestmark = pytest.mark.django_db


@pytest.fixture
def word_filter():
    with patch("accounts.models.word.SearchedText") as searched:
        yield searched


def test_a_tournaments_name_is_filtered_only_for_an_organiser_and_within_its_length(word_filter):
    for user in (None, create_guest()):
        answer = in_english(user).post("/tournaments/new/", {"name": "Class 5B"})
        assert "takes an account" in answer.text
    organiser = in_english(person())
    for words, said in ((600, "The limit is 40 characters"), (20, "at most 40 characters")):
        answer = organiser.post("/tournaments/new/", {"name": (name := "abcd " * words)})
        assert said in answer.text
        assert f'value="{name}"' in answer.text
    assert word_filter.call_count == 0

    assert organiser.post("/tournaments/new/", {"name": "Class 5B"}).status_code == 302
    assert word_filter.call_count == 1


def test_chat_is_filtered_only_within_its_rate(word_filter):
    match = dealt(sara := person(), person())
    browser, url = as_user(sara), f"/m/{match.code}/chat/"
    statuses = [browser.post(url, {"text": "ﷺ" * 200}).status_code for _ in range(7)]
    assert statuses == [200] * chat.BURST.count + [429] * 2
    assert word_filter.call_count == chat.BURST.count


def test_padding_does_not_make_a_text_too_long():
    browser = in_english(person())
    form = form_at(browser, "/tournaments/new/", "/tournaments/new/")
    name = "\u200f" + "  ".join(["جام"] * 10) + " " * 100
    assert form.filled(name=name).send(browser).status_code == 302


def test_a_blocked_word_is_found_at_the_end_of_the_longest_line():
    BlockedWord.objects.create(word="کله پوک")
    assert BlockedWord.objects.found_in("ﷺ1" * 95 + " کله پوکی")


@pytest.mark.parametrize(
    ("limit", "page"),
    [(rates.VIEWINGS, "replay/"), (rates.RECORDS, "record.json"), (rates.RECORDS, "fair/")],
)
def test_a_long_match_counts_for_its_moves(client, limit, page):
    endings.end_by_moderator(match_id=(match := dealt(person(), person())).pk)
    limit.hit("127.0.0.1", uses=limit.count - 5)
    assert client.get(f"/m/{match.code}/{page}").status_code == 200
    Match.objects.update(move_count=2000)
    assert client.get(f"/m/{match.code}/{page}").status_code == 429


def test_no_route_takes_a_charset_other_than_utf8():
    body = '--x\r\nContent-Disposition: form-data; name="name"\r\n\r\nab+2AA-cd\r\n--x--\r\n'

    def status(path, charset):
        kind = f"multipart/form-data; boundary=x; charset={charset}"
        return browser.generic("POST", path, body, kind).status_code

    browser = as_user(person())
    assert {status(path, "utf-7") for path in every_path(skip=())} == {400}
    assert status("/tournaments/new/", "UTF8") == 302


def test_an_id_that_no_database_could_hold_is_not_found():
    tournament = opened()
    url = f"/t/{tournament.code}/players/{'9' * 19}/rename/"
    assert as_user(tournament.organiser).post(url, {"name": "Sara"}).status_code == 404


def test_no_field_has_a_default_only_in_the_database():
    """An unsaved row would hold a DatabaseDefault object there, and pages would print it."""
    fields = [field for model in apps.get_models() for field in model._meta.fields]
    assert [f for f in fields if f.db_default is not NOT_PROVIDED and not f.has_default()] == []
