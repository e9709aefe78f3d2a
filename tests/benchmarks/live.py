"""What live play costs. Each function yields the figures of one run after another."""

import asyncio
from statistics import median, quantiles

from tests.benchmarks import servers, stage
from tests.benchmarks.tables import (
    BUSY,
    BUSY_TABLES,
    RelayTable,
    cpu_and_bytes_for_a_move,
    cpu_for_a_move,
    hold_heartbeats,
    mean_table_bytes,
    pages_at,
    play,
    sit_down,
)

SPECTATORS = 200
# Seconds in which a silent socket gets three heartbeats and one of Daphne's pings.
HEARTBEAT_CYCLE = 16


async def moves(runs):
    """Ten busy tables beside 1,000 more sockets, and ten tables on the relay."""
    invitations = await asyncio.to_thread(stage.deal, BUSY_TABLES + 250)
    with servers.site() as site, servers.relay() as relay:
        everyone = await sit_down(site, invitations)
        busy = everyone[:BUSY_TABLES]
        await play(busy, **BUSY)  # Each server first warms up.
        relayed = [await RelayTable.open(relay, mean_table_bytes(busy)) for _ in busy]
        await play(relayed, **BUSY)
        whole_cycle = BUSY | {"moves": round(HEARTBEAT_CYCLE / BUSY["every"])}
        with_heartbeats = await cpu_for_a_move(busy, **whole_cycle)
        for _ in range(runs):
            await hold_heartbeats(everyone)
            baseline = await cpu_for_a_move(relayed, **BUSY)
            cpu, update_bytes = await cpu_and_bytes_for_a_move(busy, **BUSY)
            yield {
                "move_cpu_ratio": cpu / baseline,
                "move_cpu_ratio_with_heartbeats": with_heartbeats / baseline,
                "move_cpu_ms": cpu,
                "relay_move_cpu_ms": baseline,
                "mean_update_bytes": update_bytes,
            }


async def sockets(runs):
    """Ten busy tables on a server with 500 sockets open, and on one with 5,000."""
    invitations = await asyncio.to_thread(stage.deal, 1250)
    with servers.site() as small, servers.site() as large:
        few, many = await sit_down(small, invitations[:125]), await sit_down(large, invitations)
        await play(few[:BUSY_TABLES], **BUSY)
        await play(many[:BUSY_TABLES], **BUSY)
        more_sockets = len(pages_at(many)) - len(pages_at(few))
        yield {"heartbeat_cpu_ms": await _cpu_for_a_heartbeat(many)}
        for _ in range(runs):
            await hold_heartbeats(few + many)
            with_few = await cpu_for_a_move(few[:BUSY_TABLES], **BUSY)
            with_many = await cpu_for_a_move(many[:BUSY_TABLES], **BUSY)
            yield {
                "idle_socket_ratio": with_many / with_few,
                "kb_per_socket": (large.memory_kb() - small.memory_kb()) / more_sockets,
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
            alone = median(await play(one, **BUSY))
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
        size = mean_table_bytes(ours[1:])
        relayed = [await RelayTable.open(server, size) for server in (relay, other_relay)]
        await relayed[1].add_spectators(SPECTATORS)
        await play(relayed, **BUSY)
        for _ in range(runs):
            await hold_heartbeats(ours)
            alone, watched, relay_alone, relay_watched = [
                await cpu_for_a_move([table], **BUSY) for table in (*ours, *relayed)
            ]
            yield {
                "spectator_ratio": (watched - alone) / (relay_watched - relay_alone),
                "spectator_cpu_ms": (watched - alone) / SPECTATORS,
                "relay_listener_cpu_ms": (relay_watched - relay_alone) / SPECTATORS,
            }


async def _cpu_for_a_heartbeat(tables):
    """All the CPU of a server at rest, for each heartbeat that it sends."""
    server, pages = tables[0].server, pages_at(tables)
    cpu, heartbeats = server.cpu_ms(), sum(page.heartbeats for page in pages)
    await asyncio.sleep(HEARTBEAT_CYCLE)
    return (server.cpu_ms() - cpu) / (sum(page.heartbeats for page in pages) - heartbeats)
