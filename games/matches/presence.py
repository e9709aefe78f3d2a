"""Who has which page open, across all processes."""

from collections.abc import Collection, Mapping
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db import transaction
from django.db.models import Count, F, Q, QuerySet, Sum
from django.utils import timezone

from games.models import Match, Presence, Worker
from khouki_site.common.announcements import announce
from khouki_site.common.prepared import prepared

WORKER_SIGNS_EVERY = timedelta(seconds=3)
WORKER_LOST_AFTER = timedelta(seconds=12)


class Attendance(NamedTuple):
    """Who has a page open: the ids of users, and the number of anonymous visitors."""

    users: frozenset[int] = frozenset()
    strangers: int = 0


class Share(NamedTuple):
    """One worker's part of the site's work: the ids that leave `number` when divided by `of`."""

    number: int = 0
    of: int = 1


def share_of(worker: str) -> Share:
    names = sorted({worker, *Worker.objects.values_list("name", flat=True)})
    return Share(names.index(worker), len(names))


@transaction.atomic
def sign_on(*, worker: str) -> bool:
    """Record this worker's heartbeat and delete dead workers.

    Return True if its own row was missing, in which case it must report its visitors again.
    """
    now = timezone.now()
    known = Worker.objects.filter(name=worker).update(seen_at=now)
    if not known:
        Worker.objects.create(name=worker, seen_at=now)
    # After an outage every worker looks dead. Skip locked rows: those are being updated now.
    if lost := _silent_workers(now - WORKER_LOST_AFTER, now + WORKER_LOST_AFTER):
        _announce(set(Presence.objects.filter(worker__in=lost).values_list("match", flat=True)))
        Worker.objects.filter(pk__in=[worker.pk for worker in lost]).delete()
    return not known


@transaction.atomic
def report(*, worker: str, rooms: Mapping[int | None, Attendance]) -> None:
    """Replace this worker's presence rows for these rooms: match ids, or None for the lobby."""
    these = Q(match__in=[room for room in rooms if room is not None])
    Presence.objects.filter(
        these | Q(match=None) if None in rooms else these, worker=worker
    ).delete()
    Presence.objects.bulk_create(
        Presence(worker_id=worker, match_id=room, user_id=user, count=count)
        for room, (users, strangers) in rooms.items()
        for user, count in [*((user, 1) for user in users), (None, strangers)]
        if count
    )
    _announce(rooms)


def attendance_at(match_ids: Collection[int]) -> dict[int, Attendance]:
    found = dict.fromkeys(match_ids, Attendance())
    rows = _visits_to(*found) if len(found) == 1 else _visits(Q(match__in=match_ids))
    for match_id, user, count in rows:
        users, strangers = found[match_id]
        found[match_id] = (
            Attendance(users | {user}, strangers) if user else Attendance(users, strangers + count)
        )
    return found


def people_online() -> int:
    users, strangers = Count("user", distinct=True), Sum("count", filter=Q(user=None), default=0)
    return int(Presence.objects.aggregate(people=users + strangers)["people"])


@prepared
def _silent_workers(earliest: datetime, latest: datetime) -> QuerySet[Worker]:
    silent = Worker.objects.filter(Q(seen_at__lt=earliest) | Q(seen_at__gt=latest))
    return silent.select_for_update(skip_locked=True)


def _visits(condition: Q) -> QuerySet[Presence, tuple[int, int | None, int]]:
    return Presence.objects.filter(condition).values_list("match", "user", "count")


@prepared
def _visits_to(match_id: int) -> QuerySet[Presence, tuple[int, int | None, int]]:
    return _visits(Q(match=match_id))


def _announce(rooms: Collection[int | None]) -> None:
    ids = [room for room in rooms if room is not None]
    rows = Match.objects.filter(pk__in=ids)
    rows.lock()
    rows.update(presence_version=F("presence_version") + 1, changed_at=timezone.now())
    for match_id in ids:
        announce("room", match_id)
    announce("lobby")
