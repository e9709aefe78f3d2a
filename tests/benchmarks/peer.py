"""The site beside boardgame.io, which stores nothing: the same tables at the same pace."""

import asyncio

from tests.benchmarks import peer_tables, servers, stage
from tests.benchmarks.peer_tables import PeerTable
from tests.benchmarks.tables import (
    BUSY,
    BUSY_TABLES,
    SiteTable,
    cpu_and_bytes_for_a_move,
    leave,
    pages_at,
    play,
    sit_down,
)

TABLES = 100
PACE = BUSY | {"moves": 25}  # Five seconds, so that each run has a round of heartbeats.
WARM_UP = {"moves": 100, "every": 0}  # Node compiles what runs often.
SETTLING = 2  # Seconds. The site writes who is present up to a second later.
REST = 80  # Seconds: three of the peer's pings, and five of Daphne's.


class Side:
    def __init__(self, server, kind, invitations):
        self.server, self.kind, self.invitations = server, kind, invitations
        self.tables = []

    async def open_new_tables(self):
        """The CPU for each socket, in ms."""
        invitations = [self.invitations.pop() for _ in range(TABLES)]
        before = self.server.cpu_ms()
        self.tables = await sit_down(self.server, invitations, self.kind)
        await asyncio.sleep(SETTLING)
        return (self.server.cpu_ms() - before) / len(pages_at(self.tables))

    @property
    def busy(self):
        return self.tables[:BUSY_TABLES]


async def peer(runs):
    needed = TABLES * (runs + 1)
    with servers.peer() as node:
        theirs = Side(node, PeerTable, peer_tables.deal(node, needed))
        invitations = await asyncio.to_thread(stage.deal, needed)
        with servers.site() as site:
            sides = Side(site, SiteTable, invitations), theirs
            for side in sides:
                await side.open_new_tables()
                await play(side.busy, **WARM_UP)
            for _ in range(runs):
                yield await _run(sides)
            before = [side.server.cpu_ms() for side in sides]
            await asyncio.sleep(REST)
            used = [side.server.cpu_ms() - cpu for side, cpu in zip(sides, before, strict=True)]
            yield _compared("rest", "cpu_ms", [cpu / REST for cpu in used])
            for side in sides:  # This fails if a socket was dropped meanwhile.
                await play(side.tables, moves=1, every=1)


async def _run(sides):
    for side in sides:
        await leave(side.tables)
    await asyncio.sleep(SETTLING)
    opening = [await side.open_new_tables() for side in sides]
    costs = [await cpu_and_bytes_for_a_move(side.busy, **PACE) for side in sides]
    cpu, update_bytes = zip(*costs, strict=True)
    return {
        **_compared("move", "cpu_ms", cpu),
        **_compared("open", "cpu_ms", opening),
        **_compared("update", "bytes", update_bytes),
    }


def _compared(what, unit, figures):
    ours, theirs = figures
    return {
        f"peer_{what}_ratio": ours / theirs,
        f"site_{what}_{unit}": ours,
        f"peer_{what}_{unit}": theirs,
    }
