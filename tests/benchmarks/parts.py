"""Runs one part of the benchmarks, in a process of its own with an empty site."""

import asyncio
import gc
import resource
import sys
from importlib import import_module
from statistics import median

from tests.benchmarks import folders

LIVE = ("moves", "sockets", "latency", "spectators")
SINGLE = ("memory", "weight", "replay", "pages")  # Modules with a `measure()`.
OPEN_FILES = 8192


def measure(part, runs):
    _raise_file_limit()
    with folders.empty_site():
        if part in SINGLE:
            return import_module(f"tests.benchmarks.{part}").measure()
        live = getattr(import_module("tests.benchmarks.live"), part)
        results = asyncio.run(_undisturbed(live(runs)))
        return {key: median(result[key] for result in results) for key in results[0]}


async def _undisturbed(runs):
    """The players' own garbage collections would pass for the server's pauses."""
    gc.disable()
    results = []
    async for figures in runs:
        print(*(f"  {key} {value:.4g}" for key, value in figures.items()), file=sys.stderr)
        results.append(figures)
        gc.collect()
    return results


def _raise_file_limit():
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft < OPEN_FILES:
        resource.setrlimit(resource.RLIMIT_NOFILE, (min(OPEN_FILES, hard), hard))
