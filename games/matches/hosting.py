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
    """Whether the user is a connected player whose host is offline."""
    return bool(table.seat_of(user)) and user.pk in present and table.match.host_id not in present
