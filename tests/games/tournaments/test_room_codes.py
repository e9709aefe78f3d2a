"""A room's spoken code, and its link, at /join/."""

import re
from datetime import timedelta

import pytest

from accounts import user_data
from games.rooms import hosting, moderating
from games.tournaments import spoken_codes
from games.tournaments.models import SpokenCode
from tests.games.moderation.scenes import browser_of
from tests.matches import person
from tests.rooms import deal, gathered

pytestmark = pytest.mark.django_db


@pytest.fixture
def room():
    return gathered(person(), person())


def panel(room):
    return browser_of(room.owner).get(f"/r/{room.code}/panel/").text


def shown_code(room):
    return re.search(r"data-spoken-code>([^<]+)", panel(room))[1]


def destination(typed):
    return browser_of().post("/join/", {"code": typed}).get("Location")


def test_the_code_and_the_link_lead_to_the_room_also_during_a_game(room):
    code, here = shown_code(room), room.get_absolute_url()
    deal(room, room.owner)

    assert shown_code(room) == code
    assert destination(code) == destination(f"بیا https://khouki.example{here}، زود") == here
    assert "data-spoken-code" not in browser_of().get(here).text


def test_a_code_lasts_an_hour_and_the_page_then_fetches_the_next(room, time_machine):
    time_machine.move_to(room.created_at, tick=False)
    code = shown_code(room)
    time_machine.shift(timedelta(minutes=59))
    assert destination(code)
    assert f'hx-get="/r/{room.code}/panel/" hx-trigger="every 62s"' in panel(room)

    time_machine.shift(timedelta(minutes=1))

    assert destination(code) is None
    assert shown_code(room) != code
    assert destination(shown_code(room))
    time_machine.shift(timedelta(hours=2))
    user_data.clear_old_rows()
    assert not SpokenCode.objects.exists()


def test_a_new_link_ends_the_code_and_the_old_link(room):
    code = shown_code(room)

    renewed = hosting.renew_link(room_id=room.pk, user=room.owner, code_seen=room.code)

    assert destination(code) is destination(room.get_absolute_url()) is None
    assert destination(shown_code(renewed)) == renewed.get_absolute_url()


def test_closing_ends_the_code_for_good(room):
    code = shown_code(room)

    moderating.close(room_id=room.pk)
    assert destination(code) is destination(room.get_absolute_url()) is None

    moderating.reopen(room_id=room.pk)
    assert destination(code) is None


def test_showing_a_code_again_takes_one_query(room, django_assert_num_queries):
    code = spoken_codes.code_of(room)
    with django_assert_num_queries(1):
        assert spoken_codes.code_of(room) == code
