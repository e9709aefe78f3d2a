import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial, wraps

import pytest
from django.conf import settings

from khouki_site.common import lanes
from khouki_site.common.admission import ClientGone, route_of, unless_client_leaves
from khouki_site.common.lanes import Lane, Priority
from khouki_site.common.refusals import Busy
from tests.forms import forms_at
from tests.matches import as_user, person
from tests.routes import every_path


def on_a_loop(test):
    """On a thread of its own, as Playwright may hold an event loop on this one."""

    @wraps(test)
    def run(*arguments, **fixtures):
        with ThreadPoolExecutor(1) as thread:
            thread.submit(asyncio.run, test(*arguments, **fixtures)).result()

    return run


class Held:
    """A lane whose threads are busy until `release`."""

    def __init__(self, **options):
        self.lane = Lane("test", **{"threads": 1, "max_wait": 20} | options)
        self.gate, self.done = threading.Event(), []

    async def queue(self, name, priority=Priority.PAGE, path=""):
        def work():
            self.done.append(name)
            self.gate.wait(20)

        task = asyncio.create_task(self.lane.run(work, priority, path=path))
        await asyncio.sleep(0)
        return task

    async def started(self, count):
        while len(self.done) < count:
            await asyncio.sleep(0.001)

    async def release(self, *tasks):
        self.gate.set()
        await asyncio.gather(*tasks)


@on_a_loop
async def test_waiting_work_starts_by_priority_and_then_in_order():
    held = Held()
    order = ["PAGE", "DOWNLOAD", "POLL", "PAGE", "TABLE", "PAGE", "MOVE"]
    await held.release(*[await held.queue(at, Priority[name]) for at, name in enumerate(order)])
    assert held.done == [0, 6, 4, 3, 5, 2, 1]


@on_a_loop
async def test_low_priorities_leave_threads_free_for_high_ones():
    held = Held(threads=2, slots={Priority.POLL: 1})
    polls = [await held.queue("poll", Priority.POLL) for _ in range(3)]
    await held.started(1)
    page = await held.queue("page")
    await held.started(2)
    assert held.done == ["poll", "page"]
    await held.release(page, *polls)


@on_a_loop
async def test_a_lane_runs_one_job_at_a_time_while_the_lane_it_yields_to_is_behind(monkeypatch):
    monkeypatch.setattr(lanes, "BEHIND_AFTER", 0)
    moves = Held()
    pages = Held(threads=2, max_wait=0.01, yields_to=moves.lane)
    move, first, second = await moves.queue("move"), await pages.queue(1), await pages.queue(2)
    with pytest.raises(Busy):
        await second
    await moves.release(move)
    await pages.release(first, await pages.queue(3))
    assert sorted(pages.done) == [1, 3]


@on_a_loop
async def test_work_that_waits_too_long_is_refused_and_never_done():
    held = Held(max_wait=0.01)
    first, late = await held.queue("first"), await held.queue("late", path="/late/")
    with pytest.raises(Busy):
        await late
    await held.release(first)
    assert held.done == ["first"]
    assert (held.lane.delayed_paths(), held.lane.delayed_paths()) == ({"/late/"}, set())


@on_a_loop
async def test_work_that_is_still_waiting_counts_as_delayed(monkeypatch):
    held = Held()
    tasks = [await held.queue("first"), await held.queue("second", path="/second/")]
    assert held.lane.delayed_paths() == set()
    monkeypatch.setattr(lanes, "LONG_WAIT", 0)
    assert held.lane.delayed_paths() == {"/second/"}
    await held.release(*tasks)


@on_a_loop
async def test_a_full_queue_refuses_at_once_but_not_a_higher_priority(monkeypatch):
    monkeypatch.setattr(lanes, "QUEUE_LENGTH", 2)
    held = Held()
    *polls, extra = [await held.queue(at, Priority.POLL) for at in range(4)]
    with pytest.raises(Busy):
        await extra
    await held.release(await held.queue("page"), *polls)
    assert held.done == [0, "page", 1, 2]


@on_a_loop
async def test_work_whose_client_has_left_never_starts():
    held, messages = Held(), asyncio.Queue()
    first = await held.queue("first")
    messages.put_nowait({"type": "http.disconnect"})
    with pytest.raises(ClientGone):
        await unless_client_leaves(held.lane.run(partial(held.done.append, "gone")), messages.get)
    await held.release(first, await held.queue("last"))
    assert held.done == ["first", "last"]


@on_a_loop
async def test_a_client_that_leaves_just_as_its_work_is_refused_is_known_to_have_left():
    async def refused():
        raise Busy

    messages = asyncio.Queue()
    messages.put_nowait({"type": "websocket.disconnect"})
    with pytest.raises(ClientGone):
        await unless_client_leaves(refused(), messages.get)


@on_a_loop
async def test_work_that_is_cancelled_while_it_runs_keeps_its_thread_until_it_ends():
    held = Held(max_wait=0.01)
    (await held.queue("first")).cancel()
    with pytest.raises(Busy):
        await (await held.queue("second"))
    held.lane.max_wait = 20
    await held.release(await held.queue("third"))
    assert held.done == ["first", "third"]


@on_a_loop
async def test_a_slow_write_holds_up_no_reading():
    read = threading.Event()
    both = asyncio.gather(lanes.MOVES.run(partial(read.wait, 20)), lanes.UPDATES.run(read.set))
    assert await both == [True, None]


@pytest.mark.sqlite
@on_a_loop
async def test_writes_to_sqlite_queue_on_one_thread():
    moves = [lanes.MOVES.run(threading.get_ident, Priority.MOVE) for _ in range(50)]
    others = [lanes.write_in_background(threading.get_ident) for _ in range(50)]
    assert len(set(await asyncio.gather(*moves, *others))) == 1


def test_the_pool_has_a_connection_for_every_thread():
    review_worker = 1
    assert sum(lane.threads for lane in lanes.ALL) + review_worker <= settings.POOL_SIZE


@pytest.mark.parametrize(
    ("method", "path", "lane", "priority"),
    [
        ("POST", "/m/abc/move/", "moves", "TABLE"),
        ("GET", "/m/abc/", "requests", "TABLE"),
        ("GET", "/", "requests", "PAGE"),
        ("GET", "/no/such/page", "requests", "PAGE"),
        ("POST", "/m/abc/chat/", "requests", "PAGE"),
        ("GET", "/m/abc/poll/", "requests", "POLL"),
        ("GET", "/lobby/", "requests", "POLL"),
        ("GET", "/healthz", "health", "PAGE"),
        ("GET", "/accounts/register/", "requests", "PAGE"),
        ("POST", "/accounts/register/", "passwords", "PAGE"),
        ("POST", "/admin/second-factor/", "passwords", "PAGE"),
    ],
)
def test_each_request_has_its_lane(method, path, lane, priority):
    route = route_of(path, method)
    assert (route.lane.name, route.priority.name) == (lane, priority)


@pytest.mark.django_db
def test_every_form_with_a_password_is_served_in_the_passwords_lane():
    browsers = [as_user(None), as_user(person(is_staff=True, is_superuser=True))]
    paths = [path for path in every_path(skip=()) if path.startswith(("/accounts/", "/admin/"))]
    actions = {
        form.action
        for browser in browsers
        for path in paths
        for form in forms_at(browser, path)
        if any(name.startswith("password") for name in form.fields)
    }
    assert len(actions) >= 7
    assert [one for one in actions if route_of(one, "POST").lane is not lanes.PASSWORDS] == []
