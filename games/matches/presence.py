"""Tracks who has which page open, across all server processes."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import NamedTuple

from django.db import transaction
from django.db.models import Count, F, Q, Sum
from django.utils import timezone

from games.matches import statements
from games.models import Match, Member, Presence, Room, Worker
from khouki_site.common import groups

WORKER_SIGNS_EVERY = timedelta(seconds=3)
WORKER_LOST_AFTER = timedelta(seconds=12)


@dataclass(frozen=True)
class InRoom:
    room_id: int


Place = int | InRoom | None  # A match's id, a room, or None for any page that is not a table.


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
        places = Presence.objects.filter(worker__in=lost).values_list("match", "room")
        _raise_versions({InRoom(room) if room else match for match, room in places})
        Worker.objects.filter(pk__in=[worker.pk for worker in lost]).delete()
    return not known


@transaction.atomic
def report(*, worker: str, places: Mapping[Place, Attendance]) -> None:
    """Store who has each page open on this worker."""
    these = Q(match__in=_match_ids(places)) | Q(room__in=_room_ids(places))
    Presence.objects.filter(
        these | Q(match=None, room=None) if None in places else these, worker=worker
    ).delete()
    statements.insert_presence(
        (worker, *_match_and_room(place), user, count)
        for place, (users, strangers) in places.items()
        for user, count in [*((user, 1) for user in users), (None, strangers)]
        if count
    )
    _raise_versions(places)
    for place, (users, _strangers) in places.items():
        if isinstance(place, InRoom):  # These members have connected, so end their grace period.
            arrived = Member.objects.filter(room=place.room_id, user__in=users)
            arrived.exclude(arriving_until=None).update(arriving_until=None)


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
    rows = Match.objects.filter(pk__in=_match_ids(places))
    rows.lock()
    rows.update(presence_version=F("presence_version") + 1, changed_at=timezone.now())
    for pk, version in rows.values_list("pk", "presence_version"):
        groups.send_on_commit(groups.of_match(pk), {"type": "presence.changed", "version": version})
    if rooms := _room_ids(places):
        Room.objects.filter(pk__in=rooms).increment_versions()


def _match_ids(places: Collection[Place]) -> list[int]:
    return [place for place in places if isinstance(place, int)]


def _room_ids(places: Collection[Place]) -> list[int]:
    return [place.room_id for place in places if isinstance(place, InRoom)]


def _match_and_room(place: Place) -> tuple[int | None, int | None]:
    return (None, place.room_id) if isinstance(place, InRoom) else (place, None)
