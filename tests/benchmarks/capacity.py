"""The most tables that one process holds. Tables are added until moves are shown too late."""

import asyncio
import gc
import math
import sys
import time
from statistics import quantiles
from typing import NamedTuple

from tests.benchmarks import baseline, servers, stage
from tests.benchmarks.players import MoveRefused
from tests.benchmarks.tables import play, sit_down

FEWEST, MOST = 250, 2500
PACE = {"moves": 2, "every": 5}
SHOWN_WITHIN = 250  # Milliseconds, for 99% of moves.
SETTLING = 2  # Seconds. The site writes who is present up to a second later.
LEAST_GROWTH = 1.1
FULL = 0.9  # Of a core.


class Trial(NamedTuple):
    tables: int
    slow_ms: float  # The 99th percentile.
    server_load: float  # In cores.
    driver_load: float
    driver_late_ms: float  # The 99th percentile of how late this process's timers were.

    @property
    def held(self):
        return self.slow_ms <= SHOWN_WITHIN

    @property
    def driver_was_behind(self):
        return self.driver_load > FULL or self.driver_late_ms > SHOWN_WITHIN / 2

    def next_size(self):
        """A quarter of the way to where the server's CPU would be full."""
        growth = max((3 + 1 / self.server_load) / 4, LEAST_GROWTH)
        return min(round(self.tables * growth), MOST)


async def capacity(runs):
    """One search on each side, however many `runs`."""
    invitations = await asyncio.to_thread(stage.deal, MOST)
    with servers.site() as site:
        ours, driver_was_the_limit = await _search(site, invitations)
    with baseline.site(MOST) as (released, its_invitations):
        theirs, _ = await _search(released, its_invitations)
    yield {
        "most_tables": ours.tables,
        "most_tables_p99_ms": ours.slow_ms,
        "most_tables_cores": ours.server_load,
        "most_tables_limited_by_driver": int(driver_was_the_limit),
        "baseline_most_tables": theirs.tables,
        "most_tables_over_baseline": ours.tables / theirs.tables,
    }


async def _search(server, invitations):
    """The largest trial that held, and whether this process, not the server, was the limit."""
    tables, best, size = [], None, FEWEST
    while len(tables) < MOST:
        tables += await sit_down(server, invitations[len(tables) : size])
        gc.collect()
        await asyncio.sleep(SETTLING)
        trial = await _try(server, tables)
        print(
            f"  {size} tables: 99% within {trial.slow_ms:.0f} ms, on {trial.server_load:.2f}"
            f" cores. The driver used {trial.driver_load:.2f}.",
            file=sys.stderr,
        )
        if not trial.held:
            break
        best, size = trial, trial.next_size()
    if best is None:
        raise RuntimeError(f"Not even {FEWEST} tables were held. Is the machine idle?")
    return best, trial.held or trial.driver_was_behind


async def _try(server, tables):
    lateness = []
    watching = asyncio.create_task(_record_lateness(lateness))
    began, server_cpu, driver_cpu = time.monotonic(), server.cpu_ms(), time.process_time()
    try:
        slow = _percentile_99(await play(tables, **PACE))
    except (MoveRefused, ConnectionError, TimeoutError):
        slow = math.inf
    watching.cancel()
    seconds = time.monotonic() - began
    return Trial(
        tables=len(tables),
        slow_ms=slow,
        server_load=(server.cpu_ms() - server_cpu) / 1000 / seconds,
        driver_load=(time.process_time() - driver_cpu) / seconds,
        driver_late_ms=_percentile_99(lateness),
    )


async def _record_lateness(lateness):
    due = time.monotonic()
    while True:
        due += 0.02
        await asyncio.sleep(due - time.monotonic())
        lateness.append((time.monotonic() - due) * 1000)


def _percentile_99(values):
    return quantiles(values, n=100)[-1]
