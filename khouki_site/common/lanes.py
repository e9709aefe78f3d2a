"""Most blocking work runs in a lane: a small thread pool with a bounded priority queue.

The database pool has a connection for every thread, so one lane cannot use up another lane's
connections. See "Overload" in docs/architecture.md.
"""

import asyncio
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from contextvars import Context
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import chain
from typing import Any, TypeVar

from django.conf import settings
from django.db import connection

from khouki_site.common import counters
from khouki_site.common.refusals import Busy

T = TypeVar("T")

ON_SQLITE = "sqlite" in settings.DATABASES["default"]["ENGINE"]
QUEUE_LENGTH = 1000  # The most jobs that may wait at each priority of each lane.
LONG_WAIT = 1  # A job that takes more seconds than this, queueing included, counts as delayed.
# A lane counts as overloaded if a job is unfinished this many seconds after leaving the queue.
BEHIND_AFTER = 0.05


class Priority(IntEnum):
    MOVE = 0
    TABLE = 1  # Requests that a player needs in order to return to their match.
    HANDSHAKE = 2
    PAGE = 3
    POLL = 4
    DOWNLOAD = 5


@dataclass(eq=False, slots=True)
class _Job:
    work: Callable[[], Any]
    path: str
    result: asyncio.Future[Any]
    queued_at: float = field(default_factory=time.monotonic)


class Lane:
    """A bounded thread pool with a priority queue. Call its methods from the event loop only."""

    def __init__(
        self,
        name: str,
        *,
        threads: int,
        max_wait: float,
        slots: Mapping[Priority, int] | None = None,
        yields_to: "Lane | None" = None,
    ) -> None:
        """A job starts only while fewer than `slots[priority]` jobs are running in the lane.

        While the lane `yields_to` is overloaded (`is_behind`), this lane runs one job at a time.
        """
        self.name, self.threads, self.max_wait = name, threads, max_wait
        self._slots = dict.fromkeys(Priority, threads) | dict(slots or {})
        self._yields_to = yields_to
        self._executor = ThreadPoolExecutor(threads, thread_name_prefix=name)
        # Each queue is a dict used as an ordered set, so that removing any job is cheap.
        self._queues: dict[Priority, dict[_Job, None]] = {priority: {} for priority in Priority}
        self._running: dict[_Job, float] = {}
        self._delayed: set[str] = set()

    async def run(
        self, work: Callable[[], T], priority: Priority = Priority.PAGE, *, path: str = ""
    ) -> T:
        """Run `work` in a thread, or raise Busy if it cannot start within `max_wait` seconds.

        Work cancelled while queued never runs. `path` is the URL path to report in `delayed_paths`.
        """
        loop, queue = asyncio.get_running_loop(), self._queues[priority]
        job, timer = _Job(work, path, loop.create_future()), None
        queue[job] = None
        self._start_jobs()
        if len(queue) > QUEUE_LENGTH:
            self._refuse(job, queue)
        elif job in queue:
            timer = loop.call_later(self.max_wait, self._refuse, job, queue)
        try:
            result: T = await job.result
            return result
        finally:
            queue.pop(job, None)
            if timer:
                timer.cancel()
            if path and time.monotonic() - job.queued_at > LONG_WAIT:
                self._delayed.add(path)

    def delayed_paths(self) -> set[str]:
        """Return URL paths whose jobs are slow now, or were slow or refused since the last call."""
        paths, self._delayed = self._delayed, set()
        cutoff = time.monotonic() - LONG_WAIT
        jobs = chain(self._running, *self._queues.values())
        paths.update(job.path for job in jobs if job.queued_at < cutoff)
        return paths - {""}

    @property
    def is_behind(self) -> bool:
        oldest = next(iter(self._running.values()), None)
        return oldest is not None and time.monotonic() - oldest > BEHIND_AFTER

    def _start_jobs(self) -> None:
        # The event loop hands out jobs. If threads took them from the queues themselves, they would
        # run without a break under load, and starve the event loop of the GIL.
        yielding = self._yields_to is not None and self._yields_to.is_behind
        for priority, queue in self._queues.items():
            while queue:
                if len(self._running) >= (1 if yielding else self._slots[priority]):
                    return
                del queue[job := next(iter(queue))]
                if not job.result.cancelled():
                    self._start(job)

    def _start(self, job: _Job) -> None:
        def report(outcome: Future[Any]) -> None:
            with suppress(RuntimeError):  # The event loop is closed if the process is stopping.
                job.result.get_loop().call_soon_threadsafe(self._finish, job, outcome)

        self._running[job] = time.monotonic()
        self._executor.submit(Context().run, _then_release, job.work).add_done_callback(report)

    def _finish(self, job: _Job, outcome: Future[Any]) -> None:
        del self._running[job]
        self._start_jobs()
        if job.result.cancelled():
            return
        if error := outcome.exception():
            job.result.set_exception(error)
        else:
            job.result.set_result(outcome.result())

    def _refuse(self, job: _Job, queue: dict[_Job, None]) -> None:
        if job in queue and not job.result.cancelled():
            del queue[job]
            self._delayed.add(job.path)
            counters.REFUSED.labels(self.name).inc()
            job.result.set_exception(Busy())


def release_connection() -> None:
    """Give this thread's connection back to the pool. Call it before any long wait.

    SQLite has no pool, and reconnecting is slow, so its connection is closed only if it failed.
    """
    if not connection.in_atomic_block and (not ON_SQLITE or connection.errors_occurred):
        connection.close()
        connection.errors_occurred = False


def _then_release(work: Callable[[], T]) -> T:
    try:
        return work()
    finally:
        release_connection()


# SQLite allows one writer at a time, so more threads would only sleep waiting for its lock.
# The thread pool is given up to 32 moves at once, so it has work even while the event loop is busy.
MOVES = Lane("moves", threads=1 if ON_SQLITE else 3, max_wait=3, slots={Priority.MOVE: 32})
UPDATES = Lane("updates", threads=2, max_wait=10)
# `max_wait` is under 8 seconds, after which our pages abandon a WebSocket handshake or a poll.
REQUESTS = Lane(
    "requests",
    threads=4,
    max_wait=6,
    slots={Priority.PAGE: 3, Priority.POLL: 2, Priority.DOWNLOAD: 1},
    yields_to=MOVES,
)
# `max_wait` lets a large crowd register at once, but is shorter than the proxy's 60-second timeout.
PASSWORDS = Lane("passwords", threads=2, max_wait=50)
# Two threads, so that /metrics need not queue behind a health check stuck for 3 s in an outage.
HEALTH = Lane("health", threads=2, max_wait=3)
BACKGROUND = Lane("background", threads=1, max_wait=60)
ALL = (MOVES, UPDATES, REQUESTS, PASSWORDS, HEALTH, BACKGROUND)


async def write_in_background(work: Callable[[], T]) -> T:
    """Run a short background write. On SQLite it queues behind moves, to avoid lock contention."""
    return await (MOVES if ON_SQLITE else BACKGROUND).run(work, Priority.TABLE)
