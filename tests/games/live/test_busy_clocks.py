"""Nobody loses time because the server was too busy to let them in."""

import asyncio
import threading
from datetime import timedelta

import pytest
from django.utils import timezone

from games.live.timekeeper import Timekeeper
from games.matches import clocks
from games.matches.presence import Shard, shard_of, sign_on
from games.models import Pulse, Worker
from games.play.urls import TABLE_PATHS
from khouki_site.common import lanes
from khouki_site.common.lanes import Lane
from khouki_site.common.refusals import Busy
from tests.crowd import attribute
from tests.matches import dealt, now_at, people, person, step, table_html

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def clock(time_machine):
    time_machine.move_to(timezone.now().replace(microsecond=0), tick=False)
    return time_machine


def seconds_left(match):
    return (now_at(match).match.deadline - timezone.now()).total_seconds()


def panel_stamp(match):
    return attribute(table_html(now_at(match), 0, "en"), "stamp-panel")


async def turn_away(path):
    gate = threading.Event()
    holding = asyncio.create_task(lanes.REQUESTS.run(gate.wait))
    await asyncio.sleep(0)
    with pytest.raises(Busy):
        await lanes.REQUESTS.run(print, path=path)
    gate.set()
    await holding


@pytest.mark.parametrize(
    ("path", "is_held"),
    [
        ("/ws/m/{}/", True),
        ("/m/{}/", True),
        ("/m/{}/poll/", True),
        ("/m/{}/move/", True),
        ("/m/{}/chat/", False),
    ],
)
def test_a_table_whose_page_was_turned_away_starts_its_turn_again(
    clock, monkeypatch, path, is_held
):
    monkeypatch.setattr(lanes, "REQUESTS", Lane("test", threads=1, max_wait=0.01))
    match, other = dealt(*people(2), clock=30), dealt(*people(2), clock=30)
    timekeeper, stamp = Timekeeper(TABLE_PATHS), panel_stamp(match)
    timekeeper._interval = timedelta()
    clock.shift(30)

    asyncio.run(turn_away(path.format(match.code)))
    asyncio.run(timekeeper.keep_time())

    assert now_at(other).moved_by == ("clock",)
    assert now_at(match).moved_by == (() if is_held else ("clock",))
    assert (seconds_left(match), panel_stamp(match)) == (30, stamp)


def test_restarting_a_clock_delays_no_bot(clock):
    match = dealt(*people(2), bots=1, clock=30)
    step(match)
    step(match)
    due = now_at(match).match.deadline
    clock.shift(6)
    clocks.restart(match_ids=clocks.restartable(codes=[match.code]))
    assert now_at(match).match.deadline == due


def test_an_outage_makes_no_page_fetch_its_panel(clock):
    match = dealt(*people(2), clock=30)
    stamp = panel_stamp(match)
    clocks.beat_pulse()
    clock.shift(20)
    clocks.beat_pulse()
    assert (seconds_left(match), panel_stamp(match)) == (30, stamp)


def test_clocks_and_bots_go_on_when_a_server_clock_that_was_ahead_is_corrected(clock, client):
    clock.shift(3600)
    timed, with_bot = dealt(*people(2), clock=30), dealt(person(), bots=1)
    step(with_bot)
    sign_on(worker="before")
    clocks.beat_pulse()

    clock.shift(-3600)
    assert client.get("/healthz").json()["timekeeper"] == "down"
    dealt_since = dealt(*people(2), clock=30)
    clocks.beat_pulse()
    sign_on(worker="after")

    assert [seconds_left(match) for match in (timed, with_bot, dealt_since)] == [30, 1.5, 30]
    assert client.get("/healthz").json()["timekeeper"] == "ok"
    assert Worker.objects.get().name == "after"


def test_a_machine_whose_clock_is_a_little_behind_leaves_the_pulse_alone(clock):
    clocks.beat_pulse()
    clock.shift(-2)
    clocks.beat_pulse()
    assert Pulse.objects.get().at > timezone.now()


def test_each_deadline_is_one_workers_until_it_is_overdue(clock):
    matches = {dealt(*people(2), clock=30).pk for _ in range(6)}
    for name in "abc":
        sign_on(worker=name)

    def served_by(shard):
        return [pk for pk, _ in clocks.upcoming(until=timezone.now(), shard=shard)]

    clock.shift(30)
    shards = [served_by(shard_of(name)) for name in "abc"]
    assert ([len(shard) for shard in shards], set().union(*shards)) == ([2, 2, 2], matches)
    clock.shift(2)
    assert set(served_by(Shard(0, 3))) == matches
