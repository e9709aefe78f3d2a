"""The sweep finds pages that have missed a group message, and sends that message again.

It runs once a second, so a lost message delays a page by about that long.
"""

from datetime import datetime, timedelta
from functools import partial
from itertools import count

from django.utils import timezone

from games.live import pages
from games.live.rooms import LiveRoom, RoomVersions
from games.live.tables import LiveTable
from games.live.visits import visits
from games.models import Room
from games.table import states
from games.table.states import Versions
from khouki_site.common import groups, lanes, sql

# A sweep looks for changes made since the previous sweep began, less this margin, in case a commit
# was slow or another machine's clock is behind.
OVERLAP = timedelta(seconds=5)
# As a safety net, every tenth sweep also checks the next 500 open tables, recently changed or not.
RECHECK_EVERY, TABLES_RECHECKED = 10, 500


class Sweep:
    def __init__(self) -> None:
        self._swept_at = timezone.now()
        self._runs = count()
        self._to_recheck: list[int] = []

    async def run(self) -> None:
        now = timezone.now()
        if pages.open_pages:
            read = partial(_read_versions, self._swept_at - OVERLAP, self._next_to_recheck())
            matches, accounts = await lanes.UPDATES.run(read)
            await _resend_match_changes(matches)
            await _resend_room_changes()
            if await _resend_account_changes(accounts):
                return  # Keep _swept_at, so the next sweep checks that these pages caught up.
        self._swept_at = now

    def _next_to_recheck(self) -> list[int]:
        if next(self._runs) % RECHECK_EVERY:
            return []
        self._to_recheck = self._to_recheck[TABLES_RECHECKED:] or list(
            {table.match_id for table in pages.shown(LiveTable)}
        )
        return self._to_recheck[:TABLES_RECHECKED]


def _read_versions(
    since: datetime, recheck: list[int]
) -> tuple[dict[int, Versions], dict[int, int]]:
    matches = states.versions(shown_by=visits.worker, changed_since=since, also=recheck)
    accounts = "SELECT id, access_version FROM accounts_user WHERE access_changed_at >= %s"
    return matches, dict(sql.select(accounts, since))


async def _resend_match_changes(stored: dict[int, Versions]) -> None:
    missed = {
        (table.group, part, version)
        for table in (pages.shown(LiveTable) if stored else ())
        if table.match_id in stored
        for part, version in stored[table.match_id].newer_than(table.version)
    }
    for group, part, version in missed:
        await groups.send_locally(group, {"type": f"{part}.changed", "version": version})


async def _resend_room_changes() -> None:
    if shown := {room.room_id for room in pages.shown(LiveRoom)}:
        stored = await lanes.UPDATES.run(partial(_read_room_versions, shown))
        rooms = (room for room in pages.shown(LiveRoom) if room.room_id in stored)
        for group in {room.group for room in rooms if room.version < stored[room.room_id]}:
            await groups.send_locally(group, {"type": "room.changed"})


def _read_room_versions(room_ids: set[int]) -> dict[int, RoomVersions]:
    rows = Room.objects.filter(pk__in=room_ids).values_list("pk", "version", "chat_version")
    return {pk: RoomVersions(*counters) for pk, *counters in rows}


async def _resend_account_changes(stored: dict[int, int]) -> bool:
    """Notify the pages that missed a change to their user's account. Return True if any did."""
    users = (page.user for page in (pages.open_pages if stored else ()))
    behind = {user.pk for user in users if user and user.access_version < stored.get(user.pk, 0)}
    for pk in behind:
        message = {"type": "user.changed", "version": stored[pk]}
        await groups.send_locally(groups.of_user(pk), message)
    return bool(behind)
