"""Runs one part of the benchmarks, in a process of its own with an empty site."""

import asyncio
import gc
import resource
import sys
from collections import defaultdict
from importlib import import_module
from statistics import median

from tests.benchmarks import folders

# Each names the module with a generator of the part's name.
LIVE = {
    **dict.fromkeys(("moves", "sockets", "latency", "spectators"), "live"),
    **{part: part for part in ("peer", "polls")},
}
SINGLE = ("memory", "weight", "replay", "pages")  # Modules with a `measure()`.
OPEN_FILES = 8192


def measure(part, runs):
    _raise_file_limit()
    with folders.empty_site():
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


def _raise_file_limit():
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft < OPEN_FILES:
        resource.setrlimit(resource.RLIMIT_NOFILE, (min(OPEN_FILES, hard), hard))
