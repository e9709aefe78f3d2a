"""Runs one part of the benchmarks, in a process of its own."""

import asyncio
import gc
import sys
from collections import defaultdict
from contextlib import ExitStack
from importlib import import_module
from statistics import median

from khouki_site.operations.server import raise_file_limit
from tests.benchmarks import folders, servers
from tests.daemons import PostgreSQL

# Each names the module with a generator of the part's name.
LIVE = {
    **dict.fromkeys(("moves", "sockets", "latency", "spectators"), "live"),
    **{part: part for part in ("peer", "polls", "slow", "rounds", "storm", "capacity", "workers")},
}
# Each is a module with a `measure()`.
SINGLE = (
    "memory",
    "weight",
    "offline",
    "replay",
    "review",
    "pages",
    "rooms",
    "figures",
    "requests",
)
# The others share a data folder, so that tables are dealt once. Their servers run on copies of it.
ON_AN_EMPTY_SITE = (
    "slow",
    "rounds",
    "storm",
    "workers",
    "replay",
    "pages",
    "rooms",
    "figures",
    "requests",
)


def measure(part, runs, shared_data):
    raise_file_limit()
    with ExitStack() as stack:
        data = stack.enter_context(folders.temporary()) if part in ON_AN_EMPTY_SITE else shared_data
        if part == "workers":
            postgresql = stack.enter_context(servers.daemon(PostgreSQL))
            folders.set_up_site(data, DATABASE_URL=postgresql.url)
        else:
            folders.set_up_site(data)
        if part in SINGLE:
            return import_module(f"tests.benchmarks.{part}").measure()
        live = getattr(import_module(f"tests.benchmarks.{LIVE[part]}"), part)
        results = asyncio.run(_undisturbed(live(runs)))
        return {key: median(values) for key, values in results.items()}


async def _undisturbed(runs):
    """The players' own garbage collections would pass for the server's pauses."""
    gc.disable()
    results = defaultdict(list)
    async for figures in runs:
        print(*(f"  {key} {value:.4g}" for key, value in figures.items()), file=sys.stderr)
        for key, value in figures.items():
            results[key].append(value)
        gc.collect()
    return results
