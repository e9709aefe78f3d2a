"""Lets another player deal when the host is absent."""

from collections.abc import Collection

from accounts.models import User
from games.matches import presence
from games.matches.changes import Change
from games.matches.snapshots import Snapshot


def connected(table: Snapshot | Change) -> frozenset[int]:
    """The ids of the users who have this table's page open."""
    return presence.attendance_at([table.match.pk])[table.match.pk].users


def stands_in(table: Snapshot | Change, user: User, present: Collection[int]) -> bool:
    """Whether the user may deal for the host: if the host is offline, or a slow table is full."""
    if table.match.is_slow:
        return bool(table.seat_of(user)) and len(table.seats) == table.match.size
    return bool(table.seat_of(user)) and user.pk in present and table.match.host_id not in present
