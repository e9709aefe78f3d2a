"""The CPU time and the memory of each request in the largest scenes."""

import gc
import time
import tracemalloc
from contextlib import contextmanager
from urllib.parse import urlsplit

from django.core.cache import caches
from django.core.management import call_command
from django.urls import Resolver404, resolve

from games.matches import snapshots
from games.replays import timeline
from games.review import queue
from games.tournaments import fragments, overview, screen
from tests.largest.scenes import SCENES
from tests.largest.site import Site

CACHED = (overview._load, fragments._shared, screen._render, timeline._build_replay, queue._result)


class MeasuredSite(Site):
    """Keeps the highest cost of each route. Each request finds its match or tournament uncached."""

    history = 2000

    def __init__(self, meter):
        self.meter, self.costs = meter, {}

    def send(self, browser, method, path, body=""):
        if method == "GET":  # The first request of a process also compiles its templates.
            super().send(browser, method, path)
        snapshots.forget_all()
        for function in CACHED:
            function.cache_clear()
        gc.freeze()  # As the server does. Collecting the scene's own objects is no request's cost.
        with self.meter() as read:
            response = super().send(browser, method, path, body)
            cost = read()
        gc.unfreeze()
        request = f"{method} {_route_of(path)}"
        self.costs[request] = max(cost, self.costs.get(request, 0))
        return response


@contextmanager
def cpu_ms():
    began = time.process_time()
    yield lambda: (time.process_time() - began) * 1000


@contextmanager
def peak_megabytes():
    tracemalloc.start()
    try:
        yield lambda: tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def costs(meter, scenes=SCENES):
    """By (scene, request). It empties the database, and `testserver` must be an allowed host."""
    found = {}
    for scene in scenes:
        call_command("flush", interactive=False, verbosity=0)
        for cache in caches.all():
            cache.clear()
        scene(site := MeasuredSite(meter))
        found |= {(scene.__name__, request): cost for request, cost in site.costs.items()}
    return found


def _route_of(path):
    try:
        return resolve(urlsplit(path).path).view_name
    except Resolver404:
        return path
