"""A server whose clock is wrong deletes nothing by it."""

import sys
from datetime import timedelta

import pytest
import time_machine
from django.contrib.sessions.models import Session
from django.utils import timezone

from accounts import user_data
from accounts.models import User
from accounts.services import create_guest
from games.figures import counting
from games.figures.models import Day
from games.matches import clocks
from games.models import Pulse
from khouki_site.operations import clock_jumps
from tests.matches import dealt, person
from tests.servers import Server, eventually, session_of

YEAR = timedelta(days=400)
WITH_A_WRONG_CLOCK = """
import time, time_machine
from khouki_site import cli
time_machine.travel(time.time() + {seconds}).start()
cli.main()
"""


def at(offset):
    return time_machine.travel(timezone.now() + offset)


def keep_house():
    user_data.clear_old_rows(clock_jumps.time_for_deleting())


@pytest.mark.server
@pytest.mark.sqlite
@pytest.mark.parametrize("offset", [YEAR, -YEAR], ids=["ahead", "behind"])
def test_one_start_with_a_wrong_clock_deletes_only_what_was_due(transactional_db, tmp_path, offset):
    with at(-3 * YEAR):
        overdue = create_guest()
    with at(timedelta(days=-1.5)):
        dealt(person(), bots=1)
    counting.catch_up()
    day, guest = Day.objects.earliest("date"), create_guest()
    session = session_of(guest)
    clocks.beat_pulse()

    server = Server(tmp_path / "server.log")
    server.program = [
        sys.executable,
        "-c",
        WITH_A_WRONG_CLOCK.format(seconds=offset.total_seconds()),
    ]
    try:
        server.start()
        eventually(lambda: not User.objects.filter(pk=overdue.pk).exists())
        pulse = Pulse.objects.get().at
        eventually(lambda: Pulse.objects.get().at - pulse > timedelta(seconds=1))
    finally:
        server.kill()
    assert "Traceback" not in server.log
    assert (User.objects.get(kind=User.Kind.GUEST), Session.objects.get().pk) == (guest, session)
    assert Day.objects.filter(pk=day.pk).exists()


@pytest.mark.django_db
def test_deleting_waits_a_day_whether_or_not_the_timekeeper_came_first():
    session_of(create_guest())
    clocks.beat_pulse()
    for hours in (0, 23):
        with at(YEAR + timedelta(hours=hours)):
            keep_house()
            clocks.beat_pulse()
            keep_house()
    assert Session.objects.exists()
    with at(YEAR + timedelta(hours=25)):
        keep_house()
    assert not Session.objects.exists()


@pytest.mark.django_db
def test_deleting_goes_on_once_the_clock_is_put_right():
    create_guest()
    for offset in (timedelta(), YEAR, *(timedelta(hours=hours) for hours in (1, 20, 40, 60))):
        with at(offset):
            clocks.beat_pulse()
            keep_house()
    assert not User.objects.exists()


@pytest.mark.django_db
def test_a_site_that_runs_one_evening_a_week_still_deletes():
    create_guest()
    for week in range(3):
        with at(timedelta(weeks=week)):
            clocks.beat_pulse()
            keep_house()
    assert not User.objects.exists()
