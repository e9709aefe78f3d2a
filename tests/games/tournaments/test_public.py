import re
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone

from games.inbox.models import Notification
from games.moderation.models import Action, AuditEntry
from games.tournaments import moderating
from games.tournaments.models import Tournament
from tests.games.moderation.scenes import administrator
from tests.games.tournaments.evenings import (
    hurried,
    joined,
    matches_of,
    played,
    scheduled,
    seated,
    settle,
)
from tests.matches import as_user, in_english, person

pytestmark = pytest.mark.django_db

SCHEDULE = "/admin/tournaments/schedule/"


@pytest.fixture(autouse=True)
def clock(time_machine):
    time_machine.move_to("2026-12-25 12:00 +03:30", tick=False)
    return time_machine


def test_it_reminds_starts_fills_with_bots_and_finishes_by_itself(clock):
    sara = person()
    tournament = scheduled(sara, rounds=2)
    clock.shift(timedelta(minutes=49))
    assert settle(tournament).is_open
    assert not Notification.objects.exists()
    assert "یادت می‌اندازیم" in as_user(sara).get(tournament.get_absolute_url()).text

    clock.shift(timedelta(minutes=1))
    settle(tournament)
    assert "یادت می‌اندازیم" not in as_user(sara).get(tournament.get_absolute_url()).text
    assert "Friday" in as_user(sara).get("/inbox/").text

    clock.shift(timedelta(minutes=10))
    tables = seated(settle(tournament))
    assert sorted(table.count(None) for table in tables) == [3, 4]
    assert all(match.public for match in matches_of(tournament))
    assert not Notification.objects.exists()

    assert played(hurried(played(tournament))).is_finished
    assert tournament.entries.count() == 8


@pytest.mark.parametrize("minutes", [55, 65])
def test_no_reminder_is_promised_once_its_time_has_passed(clock, minutes):
    tournament = scheduled()
    clock.shift(timedelta(minutes=minutes))
    joined(settle(tournament), sara := person())

    page = in_english(sara).get(tournament.get_absolute_url()).text

    assert "You are in!" in page
    assert "remind" not in page


@pytest.mark.parametrize("path", ["", "screen/"])
def test_with_nobody_there_it_says_what_it_waits_for(clock, path):
    tournament = scheduled()
    clock.shift(timedelta(minutes=55))
    assert "data-countdown" in in_english().get(f"/t/{settle(tournament).code}/{path}").text
    clock.shift(timedelta(minutes=5))

    page = in_english().get(f"/t/{settle(tournament).code}/{path}").text

    assert "data-countdown" not in page
    assert "It starts as soon as someone joins." in page


def test_its_bots_do_not_count_as_players_who_are_back(clock):
    tournament = scheduled(person())
    clock.shift(timedelta(hours=1))
    played(hurried(settle(tournament)))

    assert "when enough players are back" in in_english().get(tournament.get_absolute_url()).text


def test_a_slow_round_ends_by_itself(clock):
    tournament = scheduled(person(), person())
    clock.shift(timedelta(hours=1))
    hurried(settle(tournament))

    clock.shift(timedelta(minutes=21))

    assert settle(tournament).is_on_a_break


@pytest.mark.parametrize("players", [0, 1])
def test_a_weekly_one_puts_up_next_weeks_once_whether_or_not_anyone_came(clock, players):
    first = scheduled(*[person()] * players, weekly=True, size=3)
    for minutes in (60, 16, 1):
        clock.shift(timedelta(minutes=minutes))
        settle(first)

    second = Tournament.objects.exclude(pk=first.pk).get()
    assert (second.starts_at - first.starts_at, second.size) == (timedelta(days=7), 3)
    assert second.weekly


def test_ending_the_waiting_one_ends_the_series(clock):
    tournament = scheduled(weekly=True)
    moderating.end(tournament_id=tournament.pk)
    clock.shift(timedelta(days=8))

    assert settle(tournament).is_finished
    assert Tournament.objects.count() == 1


@pytest.mark.parametrize("page", ["/", "/tournaments/", "/t/{code}/"])
def test_it_is_shown_in_the_readers_own_time(client, page):
    tournament = scheduled()
    client.cookies.load({"django_language": "en", "zone": "Europe/Berlin"})

    assert "25 Dec 2026, 10:30" in client.get(page.format(code=tournament.code)).text


@pytest.mark.parametrize("time", ["20:30", "۲۰:۳۰", "٢٠٫٣٠", "20.30", " 20 : 30 ", "2030"])
def test_an_administrator_schedules_one_in_their_own_time(time):
    browser = as_user(administrator())
    browser.cookies["zone"] = "Europe/Berlin"

    browser.post(SCHEDULE, {"name": "Friday", "day": "۱۴۰۵/۱۰/۱۱", "time": time, "weekly": "on"})

    tournament = Tournament.objects.get()
    assert tournament.starts_at == datetime(2027, 1, 1, 20, 30, tzinfo=ZoneInfo("Europe/Berlin"))
    assert (tournament.weekly, tournament.size, tournament.rounds) == (True, 4, 3)
    assert AuditEntry.objects.get(action=Action.SCHEDULE).tournament_name == "Friday"


def test_the_forms_own_examples_can_be_scheduled_years_from_now(clock):
    clock.move_to("2031-03-20 23:00 +03:30", tick=False)
    browser = as_user(administrator())
    day, time = re.findall(r'_helptext">مثل ([^<]+)<', browser.get(SCHEDULE).text)

    browser.post(SCHEDULE, {"name": "Friday", "day": day, "time": time})

    assert timezone.localdate(Tournament.objects.get().starts_at).isoformat() == "2031-03-21"


def test_a_day_with_no_year_is_the_coming_one():
    as_user(administrator()).post(SCHEDULE, {"name": "Nowruz", "day": "۱ فروردین", "time": "20"})

    assert timezone.localdate(Tournament.objects.get().starts_at).isoformat() == "2027-03-21"


@pytest.mark.parametrize(("days", "time"), [(0, "11:00"), (400, "20"), (1, "25:00"), (1, "")])
def test_a_bad_time_is_explained_and_the_name_is_kept(days, time):
    fields = {"name": "Friday", "day": timezone.localdate() + timedelta(days), "time": time}

    page = as_user(administrator()).post(SCHEDULE, fields).text

    assert 'role="alert"' in page
    assert 'value="Friday"' in page
    assert not Tournament.objects.exists()
