"""A room has taken the place of the private live table."""

import pytest

from games.lobby.listing import render_lobby
from games.models import Match, Room
from games.models.time_controls import DAY
from tests.forms import form_at, strict_browser
from tests.games.lobby.scenes import attend
from tests.matches import in_english, person, waiting

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("fields", [{}, {"size": 3}, {"size": 2, "clock": 15, "ruleset": "pretty"}])
def test_a_post_that_asked_for_one_opens_a_room(fields):
    answer = in_english(person()).post("/play/friends/", fields)
    room = Room.objects.get()
    assert (answer.url, Match.objects.exists()) == (room.get_absolute_url(), False)
    assert (room.clock, room.ruleset) == (fields.get("clock"), fields.get("ruleset", "classic"))


def test_a_new_guest_can_still_post_for_a_slow_table():
    in_english(None).post("/play/friends/", {"size": 3, "clock": DAY, "name": "Kian"})
    assert Match.objects.values_list("clock", "host__guest_name").get() == (DAY, "Kian")


def test_the_page_opens_a_public_table_and_offers_a_guest_only_a_room():
    browser = strict_browser(person())
    form_at(browser, "/play/friends/").filled(size=2).send(browser)
    assert Match.objects.values_list("public", "clock").get() == (True, 30)

    page = in_english(None).get("/play/friends/").text
    assert ('name="size"' in page, 'data-action="play-friends"' in page) == (False, True)


def test_the_lobby_leads_to_it_even_while_a_table_is_waiting():
    attend(waiting(host := person(), public=True), host)
    assert "Open a public table" in render_lobby().seen_by(None, "en")[-1]
