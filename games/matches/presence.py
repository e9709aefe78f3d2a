"""Tracks who has which page open, across all server processes."""

from collections.abc import Collection, Mapping
from datetime import timedelta
from typing import NamedTuple

from django.db import transaction
from django.db.models import Count, F, Q, Sum
from django.utils import timezone

from games.matches import statements
from games.models import Match, Presence, Worker
from khouki_site.common import groups

WORKER_SIGNS_EVERY = timedelta(seconds=3)
WORKER_LOST_AFTER = timedelta(seconds=12)

Place = int | None  # A match's id, or None for any page that is not a table.


class Attendance(NamedTuple):
    """Who has a page open: the ids of users, and the number of anonymous visitors."""

    users: frozenset[int] = frozenset()
    strangers: int = 0


class Shard(NamedTuple):
    """One worker's part of the background work: the ids for which `id % of == number`."""

    number: int = 0
    of: int = 1


def shard_of(worker: str) -> Shard:
    names = sorted({worker, *Worker.objects.values_list("name", flat=True)})
    return Shard(names.index(worker), len(names))


@transaction.atomic
def sign_on(*, worker: str) -> bool:
    """Record this worker's heartbeat and delete dead workers.

    Return True if this worker's row was missing, in which case it must report its visitors again.
    """
    now = timezone.now()
    known = Worker.objects.filter(name=worker).update(seen_at=now)
    if not known:
        Worker.objects.create(name=worker, seen_at=now)
    # Skip locked Worker rows: those workers are alive and writing a heartbeat, as after an outage.
    silent = Worker.objects.exclude(
        seen_at__range=(now - WORKER_LOST_AFTER, now + WORKER_LOST_AFTER)
    )
    if lost := list(silent.select_for_update(skip_locked=True)):
        _raise_versions(
            set(Presence.objects.filter(worker__in=lost).values_list("match", flat=True))
        )
        Worker.objects.filter(pk__in=[worker.pk for worker in lost]).delete()
    return not known


@transaction.atomic
def report(*, worker: str, places: Mapping[Place, Attendance]) -> None:
    """Store who has each page open on this worker. Keys are match ids, or None for other pages."""
    these = Q(match__in=[place for place in places if place is not None])
    Presence.objects.filter(
        these | Q(match=None) if None in places else these, worker=worker
    ).delete()
    Presence.objects.bulk_create(
        Presence(worker_id=worker, match_id=place, user_id=user, count=count)
        for place, (users, strangers) in places.items()
        for user, count in [*((user, 1) for user in users), (None, strangers)]
        if count
    )
    _raise_versions(places)


def attendance_at(match_ids: Collection[int]) -> dict[int, Attendance]:
    found = dict.fromkeys(match_ids, Attendance())
    for match_id, user, count in statements.presence_rows(match_ids):
        users, strangers = found[match_id]
        found[match_id] = (
            Attendance(users | {user}, strangers) if user else Attendance(users, strangers + count)
        )
    return found


def people_online() -> int:
    users, strangers = Count("user", distinct=True), Sum("count", filter=Q(user=None), default=0)
    return int(Presence.objects.aggregate(people=users + strangers)["people"])


def _raise_versions(places: Collection[Place]) -> None:
    rows = Match.objects.filter(pk__in=[place for place in places if place is not None])
    rows.lock()
    rows.update(presence_version=F("presence_version") + 1, changed_at=timezone.now())
    for pk, version in rows.values_list("pk", "presence_version"):
        groups.send_on_commit(groups.of_match(pk), {"type": "presence.changed", "version": version})
