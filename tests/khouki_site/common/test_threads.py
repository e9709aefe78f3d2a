import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from khouki_site.common.threads import in_thread, in_writer


def test_a_slow_write_holds_up_no_reading():
    read = threading.Event()

    async def both():
        return await asyncio.gather(in_writer(read.wait, 20), in_thread(read.set))

    assert _run(both) == [True, None]


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL writes side by side.")
def test_writes_to_sqlite_queue_on_one_thread():
    async def many():
        return await asyncio.gather(*(in_writer(threading.get_ident) for _ in range(50)))

    assert len(set(_run(many))) == 1


def _run(work):
    # On a thread of its own, as Playwright may hold an event loop on this one.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, work()).result()
