"""The periodic background jobs that each server process runs on its event loop."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextvars import Context
from functools import partial
from typing import Any

from django.db import connection

from accounts import user_data
from games.figures import counting
from games.friends import kept_seats
from games.live.connection import send_heartbeats
from games.live.notice import notice
from games.live.polling import forget_silent_pollers
from games.live.sweep import Sweep
from games.live.timekeeper import Timekeeper
from games.live.visits import visits
from games.lobby.broadcast import lobby
from games.lobby.quick_match import pairing, queue
from games.play.urls import TABLE_PATHS
from games.push.sender import sender
from games.replays import candidates
from games.tournaments import broadcast, director
from khouki_site.common import counters, groups, lanes
from khouki_site.common.lanes import Priority
from khouki_site.common.outages import DATABASE_AWAY
from khouki_site.common.refusals import Busy
from khouki_site.operations import backups, checkpoints, clock_jumps, garbage, replaced_files

logger = logging.getLogger(__name__)
_loops: list[asyncio.Task[None]] = []


def with_jobs(application: Any) -> Any:
    """ASGI middleware that starts the jobs on the first connection (Daphne lacks ASGI lifespan)."""

    async def start_and_serve(scope: Any, receive: Any, send: Any) -> None:
        start()
        await application(scope, receive, send)

    return start_and_serve


def start() -> None:
    if _loops:
        return
    groups.send_on_running_loop()
    jobs: list[tuple[Callable[[], Awaitable[None]], float]] = [
        (Timekeeper(TABLE_PATHS).keep_time, 0),
        (send_heartbeats, 1),
        (forget_silent_pollers, 1),
        (Sweep().run, 1),
        (lobby.refresh, 1),
        (director.run_due, 1),
        (broadcast.refresh, 1),
        (notice.refresh, 2),
        (visits.report, 1),
        (partial(lanes.BACKGROUND.run, pairing.pair_waiting), 1),
        (partial(lanes.write_in_background, queue.clear_old_tickets), 30),
        (partial(lanes.write_in_background, kept_seats.release_expired), 10),
        (sender.send_due, 1),
        (_checkpoint, 1),
        (_clear_old_rows, 3600),
        (partial(lanes.BACKGROUND.run, candidates.catch_up), 24 * 3600),
        (_count_days, 600),
        (_back_up, 600),
        (garbage.Collector().collect_if_due, 2),
        (_measure_lag, 0),
    ]
    _loops.extend(asyncio.create_task(_repeat(*job), context=Context()) for job in jobs)


async def _repeat(job: Callable[[], Awaitable[None]], pause: float) -> None:
    while True:
        try:
            await job()
        except Busy:  # The lane is full. It counts that in the metrics, so there is nothing to log.
            await asyncio.sleep(1)
        except DATABASE_AWAY:
            counters.JOB_FAILURES.inc()
            logger.warning("A background job failed", exc_info=True)
            await asyncio.to_thread(_drop_dead_connections)
            await asyncio.sleep(1)
        except Exception:
            counters.JOB_FAILURES.inc()
            logger.exception("A background job failed")
            await asyncio.sleep(max(pause, 1))
        else:
            await asyncio.sleep(pause)


async def _checkpoint() -> None:
    if lanes.ON_SQLITE and checkpoints.is_due():
        await lanes.MOVES.run(checkpoints.checkpoint, Priority.MOVE)


async def _clear_old_rows() -> None:
    now = await lanes.BACKGROUND.run(clock_jumps.time_for_deleting)
    while await lanes.BACKGROUND.run(partial(user_data.clear_old_rows, now)):
        await asyncio.sleep(1)


async def _count_days() -> None:
    # Pause the daily statistics if the clock went back: they would delete days dated after today.
    if await lanes.BACKGROUND.run(clock_jumps.was_set_back):
        return
    while await lanes.BACKGROUND.run(counting.count_next_day):
        await asyncio.sleep(1)


async def _back_up() -> None:
    try:
        await asyncio.to_thread(_keep_backups)
    except backups.BackupFailed as error:
        counters.JOB_FAILURES.inc()
        logger.error("The daily backup failed. %s", error)


def _keep_backups() -> None:
    try:
        backups.make_daily()
        replaced_files.remove_old()
    finally:
        connection.close()  # Only lane threads release their database connection automatically.


async def _measure_lag() -> None:
    due = time.monotonic() + 1
    await asyncio.sleep(1)
    counters.LOOP_LAG.observe(time.monotonic() - due)


def _drop_dead_connections() -> None:
    """Drop pooled connections broken by a database restart, or each would fail one request."""
    if pool := getattr(connection, "pool", None):
        pool.check()
