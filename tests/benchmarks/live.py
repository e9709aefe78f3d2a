"""What live play costs. Each function yields the figures of one run after another."""

import asyncio
from contextlib import asynccontextmanager
from statistics import median, quantiles

from tests.benchmarks import servers, stage
from tests.benchmarks.players import HEARTBEAT
from tests.benchmarks.tables import (
    RelayTable,
    cpu_for_a_move,
    mean_update_bytes,
    pages_at,
    play,
    sit_down,
)

BUSY_TABLES, SPECTATORS = 10, 200
BUSY = {"moves": 15, "every": 0.2}


async def moves(runs):
    """Ten busy tables beside 1,000 more sockets, and ten tables on the relay."""
    invitations = await asyncio.to_thread(stage.deal, BUSY_TABLES + 250)
    with servers.site() as site, servers.relay() as relay:
        everyone = await sit_down(site, invitations)
        busy = everyone[:BUSY_TABLES]
        await play(busy, **BUSY)  # Each server first warms up.
        relayed = [await RelayTable.open(relay, mean_update_bytes(busy)) for _ in busy]
        await play(relayed, **BUSY)
        for _ in range(runs):
            await asyncio.sleep(HEARTBEAT)
            with_heartbeats = await cpu_for_a_move(busy, **BUSY)
            baseline = await _cpu_without_heartbeats(relayed, everyone)
            cpu = await _cpu_without_heartbeats(busy, everyone)
            yield {
                "move_cpu_ratio": cpu / baseline,
                "move_cpu_ratio_with_heartbeats": with_heartbeats / baseline,
                "move_cpu_ms": cpu,
                "relay_move_cpu_ms": baseline,
                "mean_update_bytes": mean_update_bytes(busy),
            }


async def sockets(runs):
    """Ten busy tables on a server with 500 sockets open, and on one with 5,000."""
    invitations = await asyncio.to_thread(stage.deal, 1250)
    with servers.site() as small, servers.site() as large:
        few, many = await sit_down(small, invitations[:125]), await sit_down(large, invitations)
        await play(few[:BUSY_TABLES], **BUSY)
        await play(many[:BUSY_TABLES], **BUSY)
        more_sockets = len(pages_at(many)) - len(pages_at(few))
        for _ in range(runs):
            await asyncio.sleep(HEARTBEAT)
            before = large.cpu_ms()
            await asyncio.sleep(HEARTBEAT)
            heartbeat = (large.cpu_ms() - before) / len(pages_at(many))
            with_few = await _cpu_without_heartbeats(few[:BUSY_TABLES], few + many)
            with_many = await _cpu_without_heartbeats(many[:BUSY_TABLES], few + many)
            yield {
                "idle_socket_ratio": with_many / with_few,
                "kb_per_socket": (large.memory_kb() - small.memory_kb()) / more_sockets,
                "heartbeat_cpu_ms": heartbeat,
            }


async def latency(runs):
    """A server with one quiet table, and one with 250 that each move every five seconds."""
    invitations = await asyncio.to_thread(stage.deal, 250)
    with servers.site() as quiet, servers.site() as crowded:
        one, all_tables = (
            await sit_down(quiet, invitations[:1]),
            await sit_down(crowded, invitations),
        )
        await play(one, **BUSY)
        await play(all_tables, moves=1, every=5)
        for _ in range(runs):
            async with _heartbeats_held(all_tables):
                alone = median(await play(one, moves=20, every=0.2))
            await asyncio.sleep(HEARTBEAT)
            latencies = await play(all_tables, moves=4, every=5)
            slow = quantiles(latencies, n=100)[-1]
            yield {
                "latency_ratio": slow / alone,
                "quiet_median_ms": alone,
                "crowded_median_ms": median(latencies),
                "crowded_p99_ms": slow,
            }


async def spectators(runs):
    """A table without spectators and one with 200, on the site and on the relay."""
    invitations = await asyncio.to_thread(stage.deal, 2)
    # Two relays, as the stock layer slows down with every socket that is open anywhere on it.
    with servers.site() as site, servers.relay() as relay, servers.relay() as other_relay:
        ours = await sit_down(site, invitations)
        await ours[1].add_spectators(SPECTATORS)
        await play(ours, **BUSY)
        size = mean_update_bytes(ours[1:])
        relayed = [await RelayTable.open(server, size) for server in (relay, other_relay)]
        await relayed[1].add_spectators(SPECTATORS)
        await play(relayed, **BUSY)
        for _ in range(runs):
            alone, watched, relay_alone, relay_watched = [
                await _cpu_without_heartbeats([table], ours) for table in (*ours, *relayed)
            ]
            yield {
                "spectator_ratio": (watched - alone) / (relay_watched - relay_alone),
                "spectator_cpu_ms": (watched - alone) / SPECTATORS,
                "relay_listener_cpu_ms": (relay_watched - relay_alone) / SPECTATORS,
            }


async def _cpu_without_heartbeats(busy, everyone):
    async with _heartbeats_held(everyone):
        return await cpu_for_a_move(busy, **BUSY)


@asynccontextmanager
async def _heartbeats_held(tables):
    pages = pages_at(tables)
    await asyncio.gather(*(page.hold_heartbeat() for page in pages))
    yield
    for page in pages:
        page.start_heartbeat()
