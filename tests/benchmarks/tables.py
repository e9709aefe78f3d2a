"""Tables of simulated pages, on the site and on the relay, and how they are paced."""

import asyncio
import json
import time
from itertools import count

from tests.benchmarks.players import Page, SitePage, choose_move, fact

BUSY_TABLES, BUSY = 10, {"moves": 15, "every": 0.2}
OPENING_AT_ONCE = 5  # Tables.
_relay_tables = count()


class Table:
    def __init__(self, server, path, pages):
        self.server, self.path, self.pages = server, path, pages

    async def move(self, **style):
        """Milliseconds from sending a move until the last page has been updated."""
        number = self.pages[0].moves
        mover, message = self.next_move(**style)
        sent_at = time.perf_counter()
        await mover.socket.send(message)
        for page in self.pages:
            await page.until(lambda page=page: page.moves > number)
        return (max(page.moved_at for page in self.pages) - sent_at) * 1000

    async def add_spectators(self, how_many):
        for _ in range(how_many):
            self.pages.append(await type(self.pages[0]).open(self.server, self.path))

    async def close(self):
        await asyncio.gather(*(page.close() for page in self.pages))


class SiteTable(Table):
    @classmethod
    async def open(cls, server, invitation):
        path = f"/ws/m/{invitation.code}/"
        pages = [await SitePage.open(server, path, session) for session in invitation.sessions]
        return cls(server, path, pages)

    @property
    def finished(self):
        return fact(self.pages[0].table, "state") == "finished"

    def next_move(self, *, to_win=False):
        mover = self.pages[int(fact(self.pages[0].table, "turn"))]
        move = choose_move(mover.table, to_win=to_win)
        return mover, json.dumps({"number": mover.moves, "move": move})


class RelayTable(Table):
    @classmethod
    async def open(cls, server, update_bytes):
        path = f"/table{next(_relay_tables)}/{update_bytes}/"
        return cls(server, path, [await Page.open(server, path) for _ in range(4)])

    def next_move(self):
        mover = self.pages[self.pages[0].moves % 4]
        return mover, json.dumps({"number": mover.moves, "move": {"play": "mud", "target": [0, 0]}})


async def sit_down(server, invitations, kind=SiteTable):
    door = asyncio.Semaphore(OPENING_AT_ONCE)

    async def enter(invitation):
        async with door:
            return await kind.open(server, invitation)

    return await asyncio.gather(*map(enter, invitations))


async def leave(tables):
    for table in tables:
        await table.close()


async def play(tables, *, moves, every):
    """Each table makes that many moves, staggered evenly. Gives the latency of each move."""
    start, latencies = time.perf_counter(), []

    async def keep_pace(table, offset):
        for number in range(moves):
            await asyncio.sleep(start + (number + offset) * every - time.perf_counter())
            latencies.append(await table.move())

    await asyncio.gather(*(keep_pace(table, at / len(tables)) for at, table in enumerate(tables)))
    return latencies


async def cpu_for_a_move(tables, *, moves, every):
    """All the CPU that the server uses meanwhile, its background loops included, in ms a move."""
    server = tables[0].server
    before = server.cpu_ms()
    await play(tables, moves=moves, every=every)
    return (server.cpu_ms() - before) / (moves * len(tables))


def pages_at(tables):
    return [page for table in tables for page in table.pages]


async def cpu_and_bytes_for_a_move(tables, *, moves, every):
    """The bytes are all that a page's connection receives meanwhile, framing included."""
    pages = pages_at(tables)
    before = sum(page.socket.bytes_received for page in pages)
    cpu = await cpu_for_a_move(tables, moves=moves, every=every)
    received = sum(page.socket.bytes_received for page in pages) - before
    return cpu, received / (moves * len(pages))


def mean_table_bytes(tables):
    pages = pages_at(tables)
    return sum(len(page.table.encode()) for page in pages) // len(pages)


async def hold_heartbeats(tables):
    await asyncio.gather(*(page.hold_heartbeat() for page in pages_at(tables)))
