"""Database work for the event loop, on a few threads of its own.

Channels would put it all on one thread, where one slow query stalls every table.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import Context
from functools import partial
from typing import ParamSpec, TypeVar

from django.conf import settings
from django.db import connection

P = ParamSpec("P")
T = TypeVar("T")

_ON_SQLITE = "sqlite" in settings.DATABASES["default"]["ENGINE"]
_threads = ThreadPoolExecutor(max_workers=4, thread_name_prefix="database")
_writer = ThreadPoolExecutor(max_workers=1, thread_name_prefix="writer")


async def in_thread(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    return await _run_on(_threads, partial(work, *args, **kwargs))


async def in_writer(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """For work that writes. SQLite has one write lock, and whoever finds it taken sleeps for
    ever longer: a queue for one thread is fairer and quicker."""
    threads = _writer if _ON_SQLITE else _threads
    return await _run_on(threads, partial(work, *args, **kwargs))


async def _run_on(threads: ThreadPoolExecutor, work: Callable[[], T]) -> T:
    def run() -> T:
        try:
            return work()
        finally:
            # PostgreSQL's connection goes back to the pool; SQLite's is dear to open again.
            if not _ON_SQLITE or connection.errors_occurred:
                connection.close()

    return await asyncio.get_running_loop().run_in_executor(threads, Context().run, run)
