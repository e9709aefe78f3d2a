"""Loads a table's state: the match's snapshot, who is present, and the chat's version."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from games.matches import presence, snapshots, statements
from games.matches.presence import Attendance
from games.matches.snapshots import Snapshot
from games.models import Match
from khouki_site.common import sql
from khouki_site.common.isolation import isolated

_COUNTERS = ("id", "version", "chat_version", "presence_version")


class Versions(NamedTuple):
    """Counters that rise when a match, its chat or the set of people at its table changes."""

    match: int
    chat: int
    presence: int

    def __str__(self) -> str:
        return ".".join(map(str, self))

    def newer_than(self, other: "Versions") -> list[tuple[str, int]]:
        """Return (name, value) for each counter that is higher in `self` than in `other`."""
        counters = zip(self._fields, self, other, strict=True)
        return [(name, ours) for name, ours, theirs in counters if ours > theirs]


class TableState(NamedTuple):
    snapshot: Snapshot
    attendance: Attendance
    chat_version: int
    presence_version: int

    @property
    def versions(self) -> Versions:
        return Versions(self.snapshot.match.version, self.chat_version, self.presence_version)


def load(match: Match) -> TableState:
    return _state(match, presence.attendance_at([match.pk])[match.pk])


def load_by_code(code: str) -> TableState:
    return load(statements.match_with_code(code))


def load_many(match_ids: Collection[int]) -> dict[int, TableState]:
    """Return each match's state by id. A match that cannot be read is logged and left out."""
    matches = sql.instances(Match, f"id IN {sql.slots(match_ids)}", *match_ids)
    attendance, found = presence.attendance_at(match_ids), {}
    for match in matches:
        with isolated("Cannot read match %s", match.pk):
            found[match.pk] = _state(match, attendance[match.pk])
    return found


def versions(
    *, shown_by: str, changed_since: datetime, also: Collection[int]
) -> dict[int, Versions]:
    """Return `Versions` by match id, for recently changed matches and for those in `also`.

    A changed match counts only if its page is open on the server process whose id is `shown_by`.
    """
    changed = f"""
        SELECT {", ".join(_COUNTERS)} FROM games_match WHERE changed_at >= %s AND EXISTS
        (SELECT 1 FROM games_presence WHERE match_id = games_match.id AND worker_id = %s)
    """
    rows = sql.select(changed, changed_since, shown_by)
    if also:
        rows += Match.objects.filter(pk__in=also).values_list(*_COUNTERS)
    return {pk: Versions(*counts) for pk, *counts in rows}


def _state(match: Match, attendance: Attendance) -> TableState:
    return TableState(snapshots.load(match), attendance, match.chat_version, match.presence_version)
