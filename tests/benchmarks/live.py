"""What live play costs. Each function sets its stage and gives the figures of one run."""

import asyncio
from contextlib import asynccontextmanager
from statistics import median, quantiles

from tests.benchmarks import servers, stage
from tests.benchmarks.players import HEARTBEAT
from tests.benchmarks.tables import (
    RelayTable,
    cpu_for_a_move,
    leave,
    mean_update_bytes,
    pages_at,
    play,
    sit_down,
)

BUSY_TABLES = 10
BUSY = {"moves": 20, "every": 0.2}
WATCHED = {"moves": 20, "every": 0.2}
SPECTATORS = 200
SETTLING = 2.5  # Seconds in which the server tells everyone who has come and gone.


def moves():
    """Ten busy tables beside 1,000 more sockets, and then the relay."""
    idle, busy = stage.deal(250), [stage.deal(BUSY_TABLES) for _ in range(3)]

    async def run():
        with servers.site() as site:
            crowd = await sit_down(site, idle)
            await _busy_tables(site, busy[0], crowd)  # Warms the server up.
            cpu, size = await _busy_tables(site, busy[1], crowd)
            with_heartbeats, _ = await _busy_tables(site, busy[2], crowd, heartbeats=True)
            await leave(crowd)
        with servers.relay() as relay:
            tables = [await RelayTable.open(relay, size) for _ in range(BUSY_TABLES)]
            await play(tables, moves=10, every=BUSY["every"])
            baseline = await cpu_for_a_move(tables, **BUSY)
            await leave(tables)
        return {
            "move_cpu_ratio": cpu / baseline,
            "move_cpu_ratio_with_heartbeats": with_heartbeats / baseline,
            "move_cpu_ms": cpu,
            "relay_move_cpu_ms": baseline,
            "mean_update_bytes": size,
        }

    return run


def sockets():
    """The same ten tables with 500 sockets open, and then with 5,000."""
    few, more = stage.deal(125 - BUSY_TABLES), stage.deal(1250 - 125)
    busy = [stage.deal(BUSY_TABLES) for _ in range(3)]

    async def run():
        with servers.site() as site:
            crowd = await sit_down(site, few)
            await _busy_tables(site, busy[0], crowd)
            cpu_with_few, _ = await _busy_tables(site, busy[1], crowd)
            memory_with_few = site.memory_kb()
            crowd += await sit_down(site, more)
            cpu_with_many, _ = await _busy_tables(site, busy[2], crowd)
            await asyncio.sleep(HEARTBEAT)
            before = site.cpu_ms()
            await asyncio.sleep(HEARTBEAT)
            heartbeat = (site.cpu_ms() - before) / len(pages_at(crowd))
            memory_with_many = site.memory_kb()
            await leave(crowd)
        return {
            "idle_socket_ratio": cpu_with_many / cpu_with_few,
            "kb_per_socket": (memory_with_many - memory_with_few) / (4 * len(more)),
            "heartbeat_cpu_ms": heartbeat,
        }

    return run


def latency():
    """One quiet table, and then 250 that each move every five seconds."""
    quiet, crowded = stage.deal(1), stage.deal(250)

    async def run():
        with servers.site() as site:
            tables = await sit_down(site, quiet)
            await play(tables, moves=40, every=0.05)
            alone = median(await play(tables, moves=40, every=0.2))
            await leave(tables)
            tables = await sit_down(site, crowded)
            await asyncio.sleep(SETTLING)
            latencies = await play(tables, moves=5, every=5)
            await leave(tables)
        slow = quantiles(latencies, n=100)[-1]
        return {
            "latency_ratio": slow / alone,
            "quiet_median_ms": alone,
            "crowded_median_ms": median(latencies),
            "crowded_p99_ms": slow,
        }

    return run


def spectators():
    """One table without and with 200 spectators, on the site and then on the relay."""
    invitations = stage.deal(1)

    async def run():
        with servers.site() as site:
            [table] = await sit_down(site, invitations)
            extra = await _cpu_for_a_spectator(table, _without_heartbeats)
            size = mean_update_bytes([table])
        with servers.relay() as relay:
            baseline = await _cpu_for_a_spectator(await RelayTable.open(relay, size), _as_it_is)
        return {
            "spectator_ratio": extra / baseline,
            "spectator_cpu_ms": extra,
            "relay_listener_cpu_ms": baseline,
        }

    return run


async def _busy_tables(site, invitations, crowd, *, heartbeats=False):
    """The CPU for a move at new tables, and the mean size of their updates."""
    tables = await sit_down(site, invitations)
    await asyncio.sleep(HEARTBEAT if heartbeats else SETTLING)
    async with (_as_it_is if heartbeats else _without_heartbeats)([*crowd, *tables]):
        cpu = await cpu_for_a_move(tables, **BUSY)
    await leave(tables)
    return cpu, mean_update_bytes(tables)


async def _cpu_for_a_spectator(table, conditions):
    await play([table], moves=20, every=0.05)
    costs = []
    for newcomers in (0, SPECTATORS):
        await table.add_spectators(newcomers)
        await asyncio.sleep(SETTLING)
        async with conditions([table]):
            costs.append(await cpu_for_a_move([table], **WATCHED))
    await table.close()
    return (costs[1] - costs[0]) / SPECTATORS


@asynccontextmanager
async def _without_heartbeats(tables):
    pages = pages_at(tables)
    await asyncio.gather(*(page.hold_heartbeat() for page in pages))
    yield
    for page in pages:
        page.start_heartbeat()


@asynccontextmanager
async def _as_it_is(tables):
    yield
