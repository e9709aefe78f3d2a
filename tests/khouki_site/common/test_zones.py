import re
from datetime import UTC, date, datetime
from unittest.mock import patch

import pytest
from django.conf import settings

from accounts.sanctions import Sanctioned
from games.matches import leaving, turns
from games.moderation.models import Action
from khouki_site.common import zones
from khouki_site.common.dates import show_moment, week_of
from tests.games.moderation.scenes import browser_of, moderator, quarrel, sanctioned
from tests.matches import dealt, people, person, quick

pytestmark = pytest.mark.django_db

# Saturday morning in Tehran, and Friday evening in Toronto.
NOW = datetime(2026, 12, 26, 2, tzinfo=UTC)


@pytest.fixture(autouse=True)
def clock(time_machine):
    time_machine.move_to(NOW, tick=False)


def reader(user=None, zone="America/Toronto"):
    client = browser_of(user)
    client.cookies[zones.COOKIE] = zone
    return client


def test_a_page_and_a_refusal_show_the_readers_own_time():
    sanctioned(player := person(), Action.BAN)
    for answer in (reader(player).get("/sanctions/"), reader(player).post("/play/bot/")):
        assert "26 Dec 2026, 21:00" in answer.text
        assert "Tehran" not in answer.text


def test_the_panel_shows_the_moderators_own_time():
    page = reader(moderator()).get(f"/admin/cases/{quarrel().pk}/").text
    assert set(re.findall(r"\b\d\d:\d\d\b", page)) == {"21:00"}


@pytest.mark.parametrize("zone", ["", "Mars/Olympus", "../../secret_key", "America"])
def test_where_the_readers_zone_is_unknown_the_sites_is_named(zone):
    sanctioned(player := person())
    assert "26 Dec 2026, 05:30 (Tehran time)" in reader(player, zone).get("/sanctions/").text


def test_the_label_is_in_persian_too():
    assert show_moment(NOW) == "۵ دی ۱۴۰۵، ۰۵:۳۰ (به وقت تهران)"


def test_a_typed_day_is_the_readers_day():
    ann, bob = people(2)
    leaving.resign(match_id=(match := quick(ann, bob)).pk, user=bob)
    friday = {"since": "2026-12-25", "until": "2026-12-25"}
    assert match.code in reader().get("/replays/", friday).text
    assert match.code not in reader(zone="Asia/Tehran").get("/replays/", friday).text


def test_the_sites_week_is_the_same_for_everyone():
    with zones.override("America/Toronto"):
        assert week_of(NOW) == date(2026, 12, 26)
    assert "Saturday, 26 Dec 2026" in reader().get("/leaderboard/?period=week").text


def test_no_template_uses_djangos_filters_which_know_only_the_sites_zone():
    templates = list((settings.SITE_DIR.parent / "templates").rglob("*.html"))
    assert templates
    assert [one for one in templates if re.search(r"\|(date|time)\b", one.read_text())] == []


def test_a_refusal_on_a_socket_shows_the_readers_own_time(live):
    match = dealt(banned := person(), person())
    sanctioned(banned, Action.BAN)
    page = live.open(match, banned, zone="America/Toronto")
    with patch.object(turns, "make_move", side_effect=Sanctioned(banned.sanctions.get())):
        page.send({"number": 0, "move": {"play": "rain"}})
    assert "26 Dec 2026, 21:00." in page.heard[1]
