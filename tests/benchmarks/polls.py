"""What a poll costs when nothing has changed, beside what a move costs."""

import asyncio
import time
from statistics import median

from tests.benchmarks import servers, stage
from tests.benchmarks.fetching import Fetcher
from tests.benchmarks.players import PATIENCE
from tests.benchmarks.tables import BUSY, BUSY_TABLES, cpu_for_a_move, leave, play, sit_down

POLLED_TABLES, LOBBY_VISITORS, LOBBY_TABLES = 50, 400, 20
TABLE_EVERY, LOBBY_EVERY = 1.5, 4  # Seconds, as in static/js/connection.js.


class Poller:
    def __init__(self, server, path, session):
        self.fetcher, self.path = Fetcher(server.port, session), path
        self.digest = self.html = ""

    async def poll(self):
        """Whether the answer was "unchanged"."""
        response = await self.fetcher.fetch(f"{self.path}?have={self.digest}")
        self.digest = response.headers.get("x-digest", self.digest)
        if response.status == 200:
            self.html = response.text
        return response.status == 204


async def polls(runs):
    invitations = await asyncio.to_thread(stage.deal, BUSY_TABLES + POLLED_TABLES)
    waiting = await asyncio.to_thread(stage.open_public_tables, LOBBY_TABLES)
    visitors = await asyncio.to_thread(stage.visitors, LOBBY_VISITORS)
    with servers.site() as site:
        busy = await sit_down(site, invitations[:BUSY_TABLES])
        await play(busy, **BUSY)
        move = median([await cpu_for_a_move(busy, **BUSY) for _ in range(runs)])
        await leave(busy)

        seated = [
            Poller(site, f"/m/{code}/poll/", session)
            for code, sessions in invitations[BUSY_TABLES:]
            for session in sessions
        ]
        table = await _cpu_for_a_poll(site, seated, TABLE_EVERY, runs)

        hosts = await sit_down(site, waiting)  # The lobby lists a table while its host is there.
        browsing = [Poller(site, "/lobby/", session) for session in visitors]
        lobby = await _cpu_for_a_poll(site, browsing, LOBBY_EVERY, runs)
        if not all(code in browsing[0].html for code, _ in waiting):
            raise AssertionError("The lobby does not list every table.")
        await leave(hosts)
    yield {
        "poll_ratio": max(table, lobby) / move,
        "table_poll_cpu_ms": table,
        "lobby_poll_cpu_ms": lobby,
        "poll_baseline_move_cpu_ms": move,
    }


async def _cpu_for_a_poll(server, pollers, every, runs):
    """All the server's CPU, in rounds in which every page polls once and finds no change."""

    async def poll_in_turn(at, poller):
        await asyncio.sleep(every * at / len(pollers))
        return await poller.poll()

    costs, give_up = [], time.monotonic() + PATIENCE + runs * every
    while len(costs) < runs:
        if time.monotonic() > give_up:
            raise TimeoutError("The polls kept finding changes.")
        before = server.cpu_ms()
        if all(await asyncio.gather(*map(poll_in_turn, range(len(pollers)), pollers))):
            costs.append((server.cpu_ms() - before) / len(pollers))
    for poller in pollers:
        poller.fetcher.close()
    return median(costs)
