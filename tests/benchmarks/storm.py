"""A restart under 1,000 seated pages, whose players go on playing."""

import asyncio
import math
import time
from contextlib import ExitStack
from datetime import timedelta
from statistics import median

from django.db.models import Sum
from django.utils import timezone

from games.matches import clocks
from games.models import CLOCKS, Match, Seat
from tests.benchmarks import folders, servers, stage
from tests.benchmarks.players import PATIENCE, open_socket
from tests.benchmarks.reconnecting import ReconnectingPage
from tests.servers import free_port

TABLES = 250
CLOCK = min(CLOCKS)
MOST_RESTARTS = 3
ARRIVING = 8  # Seconds over which the pages first open.
PLAYING = 5  # Seconds before each restart.
DOWN = 3  # Seconds until the new server starts. The pages' retries have slowed down by then.


async def storm(runs):
    invitations = await asyncio.to_thread(stage.deal, TABLES)
    seats = [(code, session) for code, sessions in invitations for session in sessions]
    with servers.site() as site:
        single_file = await _open_in_single_file(site, seats)

    await asyncio.to_thread(_start_clocks)
    with Restartable() as site:
        await site.start()
        pages = [ReconnectingPage(site.server, *seat) for seat in seats]
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(site.count_threads())]
            for page in pages:
                tasks.append(group.create_task(page.stay_open()))
                await asyncio.sleep(ARRIVING / len(pages))
            await _seconds_until_back(pages, since=site.server.started_at)
            seconds = [await _restart(site, pages) for _ in range(min(runs, MOST_RESTARTS))]
            await asyncio.sleep(CLOCK)  # Any clock that the last storm cost time has run out.
            for task in tasks:
                task.cancel()
    timeouts = await Seat.objects.aaggregate(all=Sum("timeouts"))
    if await Match.objects.filter(move_count=0).aexists():
        raise AssertionError("A table never moved.")
    yield {
        "storm_ratio": median(seconds) / single_file,
        "storm_seconds": median(seconds),
        "slowest_storm_seconds": max(seconds),
        "single_file_seconds": single_file,
        "storm_threads": site.most_threads,
        "storm_clocks_run_out": timeouts["all"],
    }


class Restartable(ExitStack):
    """The site on one port and this process's data. Closing it kills the server."""

    def __init__(self):
        super().__init__()
        self.port, self.server, self.most_threads = free_port(), None, 0

    async def start(self):
        serving = servers.serving(folders.own_environment(), self.port, warm=False)
        self.server = await asyncio.to_thread(self.enter_context, serving)

    def kill(self):
        self.server = None
        self.close()

    async def count_threads(self):
        while True:
            if self.server:
                self.most_threads = max(self.most_threads, self.server.process.num_threads())
            await asyncio.sleep(0.05)


async def _open_in_single_file(server, seats):
    """Seconds to open each socket and get its table, with nothing else going on."""
    sockets, began = [], time.monotonic()
    for code, session in seats:
        sockets.append(await open_socket(server, f"/ws/m/{code}/", session))
        await sockets[-1].recv()
    taken = time.monotonic() - began
    await asyncio.gather(*(socket.close() for socket in sockets))
    return taken


def _start_clocks():
    """The first turns have time for the server to start and the pages to arrive."""
    start = timezone.now() + timedelta(seconds=ARRIVING)
    deadline = start + timedelta(seconds=CLOCK)
    Match.objects.update(clock=CLOCK, turn_started_at=start, deadline=deadline)
    clocks.beat_pulse()


async def _restart(site, pages):
    await asyncio.sleep(PLAYING)
    site.kill()
    await asyncio.sleep(DOWN)
    await site.start()
    return await _seconds_until_back(pages, since=site.server.started_at)


async def _seconds_until_back(pages, *, since):
    """Until 99% have a working socket at once. A page that only polls is not back."""
    while sum(page.socket is not None for page in pages) < math.ceil(0.99 * len(pages)):
        if time.monotonic() - since > 2 * PATIENCE:
            raise TimeoutError("The pages did not come back.")
        await asyncio.sleep(0.05)
    return time.monotonic() - since
