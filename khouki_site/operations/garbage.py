"""Decides when Python's garbage collector scans the whole process, which pauses every table.

With a thousand tables open, a scan takes half a second. Python scans whenever the process has
grown. This module ignores growth that is due to open sockets, as their objects are not garbage.
"""

import gc
import sys

from games.live import connection

ALLOCATIONS_PER_SOCKET = 450  # About how many objects an open socket and its part of a match take.
MOST_GROWTH = 0.1  # Scan once memory has grown by this fraction, not counting open sockets.


def tune() -> None:
    gc.collect()
    gc.freeze()  # Never scan what start-up loaded.
    # Scan young objects after every 3,000 allocations, which keeps each pause short. The 5000 makes
    # Python's own full scans very rare, which leaves `Collector` to decide when they run.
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
