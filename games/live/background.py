"""The loops that each server process runs beside its requests."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextvars import Context
from functools import partial

from games.live.database import in_thread
from games.live.hub import hub
from games.live.lobby import lobby
from games.live.timekeeper import Timekeeper
from games.live.visits import visits
from games.services import housekeeping, pairing, queue
from khouki_site.common import announcements
from khouki_site.common.middleware import DATABASE_AWAY

logger = logging.getLogger(__name__)
_loops: list[asyncio.Task[None]] = []


def start() -> None:
    if _loops:
        return
    jobs: list[tuple[Callable[[], Awaitable[None]], float]] = [
        (partial(announcements.listen, hub.hear), 1),
        (Timekeeper().keep_time, 0),
        (hub.sweep, 1),
        (lobby.refresh, 1),
        (partial(in_thread, visits.report), 1),
        (partial(in_thread, pairing.pair_waiting), 1),
        (partial(in_thread, queue.clear_old_tickets), 30),
        (_keep_house, 3600),
    ]
    _loops.extend(asyncio.create_task(_repeat(*job), context=Context()) for job in jobs)


async def _repeat(job: Callable[[], Awaitable[None]], pause: float) -> None:
    while True:
        try:
            await job()
        except DATABASE_AWAY as error:
            logger.warning("The database is away: %s", error)
            await asyncio.sleep(1)
        except Exception:
            logger.exception("A background job failed")
            await asyncio.sleep(max(pause, 1))
        else:
            await asyncio.sleep(pause)


async def _keep_house() -> None:
    while await in_thread(housekeeping.clear_old_rows):
        await asyncio.sleep(1)
