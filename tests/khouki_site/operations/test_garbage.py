import asyncio
import gc
import sys
import weakref

import pytest

from games.live import connection
from khouki_site.operations import garbage


class Cycle:
    def __init__(self):
        self.itself = self


@pytest.fixture
def collects():
    """Whether a collector made at the test's start would now free a dead cycle."""
    gc.collect()
    gc.disable()
    collector = garbage.Collector()

    def check():
        dead = weakref.ref(Cycle())
        asyncio.run(collector.collect_if_due())
        return dead() is None

    yield check
    gc.enable()


def grow():
    return [object() for _ in range(sys.getallocatedblocks() // 5)]


def test_memory_that_has_grown_is_collected_once(collects):
    assert not collects()
    _kept = grow()
    assert (collects(), collects()) == (True, False)


def test_memory_that_open_sockets_explain_is_collected_only_once_they_close(collects, monkeypatch):
    kept = grow()
    monkeypatch.setattr(connection, "accepted", range(len(kept) // garbage.ALLOCATIONS_PER_SOCKET))
    assert not collects()
    monkeypatch.setattr(connection, "accepted", ())
    assert collects()
