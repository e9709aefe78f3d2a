"""The Prometheus page: this machine's counters, plus site-wide figures from the database."""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress

from django.conf import settings
from django.db import Error as DatabaseError
from django.db.models import Count, Max, Min
from django.utils import timezone
from prometheus_client import CollectorRegistry, Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from games.lobby.quick_match import queue
from games.matches import presence
from games.models import Match, StoredMove, Worker
from khouki_site.common import counters
from khouki_site.operations import backups, health
from khouki_site.operations.workers import METRICS_DIR


def page() -> bytes:
    registry = CollectorRegistry()
    registry.register(Site())
    if METRICS_DIR in os.environ:
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    else:
        registry.register(counters.registry)
    return generate_latest(registry)


class Site(Collector):
    def collect(self) -> Iterator[Metric]:
        parts = health.parts()
        up = GaugeMetricFamily("khouki_up", "Whether a part is working.", labels=["part"])
        for part, working in parts.items():
            up.add_metric([part], working)
        yield up
        free = shutil.disk_usage(settings.DATA_DIR).free
        yield GaugeMetricFamily("khouki_disk_free_bytes", "Room in the data folder.", free)
        if parts["database"]:
            with suppress(DatabaseError):
                yield from _from_the_database()


def _from_the_database() -> Iterator[Metric]:
    latest = backups.latest()
    yield GaugeMetricFamily(
        "khouki_backup_timestamp_seconds",
        "When the newest backup was made, or 0.",
        latest.timestamp() if latest else 0,
    )
    now = timezone.now()
    unfinished = Match.objects.filter(state__in=Match.UNFINISHED)
    counts = dict(unfinished.values_list("state").annotate(Count("pk")))
    matches = GaugeMetricFamily("khouki_matches", "Unfinished matches.", labels=["state"])
    for state in (Match.State.WAITING, Match.State.PLAYING):
        matches.add_metric([state.value], counts.get(state, 0))
    yield matches
    # Use the highest id, because COUNT would scan the largest table.
    moves = StoredMove.objects.aggregate(last=Max("pk", default=0))["last"]
    yield CounterMetricFamily("khouki_moves", "Moves stored, by the highest id.", moves)
    yield GaugeMetricFamily("khouki_people_online", "People online.", presence.people_online())
    yield GaugeMetricFamily("khouki_queue", "People seeking a match.", queue.waiting().count())
    workers = Worker.objects.filter(seen_at__gt=now - presence.WORKER_LOST_AFTER).count()
    yield GaugeMetricFamily("khouki_workers", "Server processes on all machines.", workers)
    oldest = Match.objects.filter(deadline__lt=now).aggregate(at=Min("deadline"))["at"] or now
    yield GaugeMetricFamily(
        "khouki_overdue_seconds",
        "How long the oldest due clock or bot has waited.",
        (now - oldest).total_seconds(),
    )
