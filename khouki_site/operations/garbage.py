"""Decides when Python's garbage collector scans the whole process, which pauses every table.

At a thousand tables that takes half a second. Python does it whenever the process has grown, but
growth from sockets that are still open holds no garbage.
"""

import gc
import sys

from games.live import connection

ALLOCATIONS_PER_SOCKET = 450  # About how many objects an open socket and its part of a match take.
MOST_GROWTH = 0.1  # The fraction by which memory may grow for any other reason.


def tune() -> None:
    gc.collect()
    gc.freeze()  # Never scan what start-up loaded.
    # Scan new objects after every 3,000, which is a short pause. The last number makes Python's
    # own full scans very rare, so that `Collector` decides.
    gc.set_threshold(3000, 0, 5000)


class Collector:
    def __init__(self) -> None:
        self._set_limit()

    async def collect_if_due(self) -> None:
        if _allocations_beyond_sockets() > self._limit:
            gc.collect()
            self._set_limit()

    def _set_limit(self) -> None:
        self._limit = _allocations_beyond_sockets() + MOST_GROWTH * sys.getallocatedblocks()


def _allocations_beyond_sockets() -> int:
    return sys.getallocatedblocks() - ALLOCATIONS_PER_SOCKET * len(connection.accepted)
