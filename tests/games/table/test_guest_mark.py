"""A guest is marked on the seat and in lists, and not in sentences."""

import re

import pytest

from accounts import services as accounts
from tests.matches import advance, dealt, person, play_out

pytestmark = pytest.mark.django_db
MARK = "(مهمان)"


def sentences(page):
    return " ".join(
        re.findall(r'<(?:ol class="(?:log|told)"|p class="prompt").*?</(?:ol|p)>', page, re.S)
    )


def test_the_mark_is_on_the_seat_and_in_no_sentence(client):
    match = dealt(accounts.create_guest(name="Ali"), person("Sara"))
    advance(match, 2)
    live = client.get(match.get_absolute_url()).text
    replay = client.get(f"{play_out(match).get_absolute_url()}replay/").text

    for page in (live, replay):
        assert f'<span id="n0"><bdi translate="no">Ali</bdi> {MARK}' in page
        assert "Ali" in sentences(page)
        assert MARK not in sentences(page)


def test_a_guest_who_has_another_players_name_keeps_it(client):
    match = dealt(accounts.create_guest(name="Ali"), person("ali"))
    advance(match, 2)

    assert f'<bdi translate="no">Ali</bdi> {MARK}' in sentences(
        client.get(match.get_absolute_url()).text
    )
