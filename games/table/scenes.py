"""Loads scenes. A scene is what a match page shows: the snapshot, chat version and visitors."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from games.matches import presence, snapshots
from games.matches.presence import Attendance
from games.matches.snapshots import Snapshot
from games.models import Match, Presence
from khouki_site.common.isolation import isolated
from khouki_site.common.prepared import prepared

_COUNTERS = ("pk", "version", "chat_version", "presence_version")


class Versions(NamedTuple):
    match: int
    chat: int
    presence: int

    def has_news_for(self, shown: "Versions") -> bool:
        return any(ours > theirs for ours, theirs in zip(self, shown, strict=True))


@dataclass(frozen=True, slots=True)
class Scene:
    snapshot: Snapshot
    attendance: Attendance
    chat_version: int
    presence_version: int

    @property
    def versions(self) -> Versions:
        return Versions(self.snapshot.match.version, self.chat_version, self.presence_version)


def scene_of(match: Match) -> Scene:
    return _scene(match, presence.attendance_at([match.pk])[match.pk])


def scene_at(code: str) -> Scene:
    """Raises Match.DoesNotExist."""
    if not (found := _match_at(code)):
        raise Match.DoesNotExist
    return scene_of(found[0])


def scenes_of(match_ids: Collection[int]) -> list[Scene]:
    """Of those that can be read."""
    matches = list(Match.objects.filter(pk__in=match_ids))
    attendance, found = presence.attendance_at(match_ids), []
    for match in matches:
        with isolated("Cannot read match %s", match.pk):
            found.append(_scene(match, attendance[match.pk]))
    return found


def versions(
    *, shown_by: str, changed_since: datetime, also: Collection[int]
) -> dict[int, Versions]:
    """Of the matches that this worker has visitors at and that changed, and of `also`."""
    rows = _changed(shown_by, changed_since)
    if also:
        rows += Match.objects.filter(pk__in=also).values_list(*_COUNTERS)
    return {pk: Versions(*counts) for pk, *counts in rows}


@prepared
def _changed(worker: str, since: datetime) -> QuerySet[Match, tuple[int, ...]]:
    visited = Exists(Presence.objects.filter(match=OuterRef("pk"), worker=worker))
    return Match.objects.filter(visited, changed_at__gte=since).values_list(*_COUNTERS)


@prepared
def _match_at(code: str) -> QuerySet[Match]:
    return Match.objects.filter(code=code)


def _scene(match: Match, attendance: Attendance) -> Scene:
    return Scene(snapshots.load(match), attendance, match.chat_version, match.presence_version)
