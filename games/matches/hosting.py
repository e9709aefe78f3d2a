"""Who may act for the host, so that an absent host holds nobody up."""

from collections.abc import Collection

from accounts.models import User
from games.matches import presence
from games.matches.changes import Change
from games.matches.snapshots import Snapshot


def connected(table: Snapshot | Change) -> frozenset[int]:
    """The ids of the users who have this table's page open."""
    return presence.attendance_at([table.match.pk])[table.match.pk].users


def stands_in(table: Snapshot | Change, user: User, present: Collection[int]) -> bool:
    """Whether the user is a connected player whose host is offline.

    At a slow table nobody counts as offline, so any player may deal once it is full.
    """
    if table.match.is_slow:
        return bool(table.seat_of(user)) and len(table.seats) == table.match.size
    return bool(table.seat_of(user)) and user.pk in present and table.match.host_id not in present
