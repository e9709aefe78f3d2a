"""The site beside its last release and boardgame.io: the same tables at the same pace."""

import asyncio
from contextlib import ExitStack

from tests.benchmarks import baseline, peer_tables, servers, stage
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
STORES = ("postgresql", "files", "memory")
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
    invitations = await asyncio.to_thread(stage.deal, needed)
    with ExitStack() as running:
        sides = {}
        for store in STORES:
            node = running.enter_context(servers.peer(store))
            sides[f"{store}_peer"] = Side(node, PeerTable, peer_tables.deal(node, needed))
        released, its_invitations = running.enter_context(baseline.site(needed))
        sides["baseline"] = Side(released, SiteTable, its_invitations)
        sides["site"] = Side(running.enter_context(servers.site()), SiteTable, invitations)
        for side in sides.values():
            await side.open_new_tables()
            await play(side.busy, **WARM_UP)
        for _ in range(runs):
            yield await _run(sides)
        before = {name: side.server.cpu_ms() for name, side in sides.items()}
        await asyncio.sleep(REST)
        used = {name: (side.server.cpu_ms() - before[name]) / REST for name, side in sides.items()}
        yield _compared("rest", "cpu_ms", used)
        for side in sides.values():  # This fails if a socket was dropped meanwhile.
            await play(side.tables, moves=1, every=1)


async def _run(sides):
    for side in sides.values():
        await leave(side.tables)
    await asyncio.sleep(SETTLING)
    opening = {name: await side.open_new_tables() for name, side in sides.items()}
    cpu, update_bytes = {}, {}
    for name, side in sides.items():
        cpu[name], update_bytes[name] = await cpu_and_bytes_for_a_move(side.busy, **PACE)
    return {
        **_compared("move", "cpu_ms", cpu),
        **_compared("open", "cpu_ms", opening),
        **_compared("update", "bytes", update_bytes),
    }


def _compared(what, unit, figures):
    """Each side's own figure, and the site's over each of the others'."""
    own = {f"{name}_{what}_{unit}": figure for name, figure in figures.items()}
    others = [name for name in figures if name != "site"]
    return own | {f"{what}_over_{name}": figures["site"] / figures[name] for name in others}
