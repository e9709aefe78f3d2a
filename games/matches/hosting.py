"""Lets another player deal when the host is absent."""

from collections.abc import Collection

from accounts.models import User
from games.matches import presence
from games.matches.changes import Change
from games.matches.snapshots import Snapshot
from games.models import Seat


def connected(table: Snapshot | Change) -> frozenset[int]:
    """The ids of the users who have this table's page open."""
    return presence.attendance_at([table.match.pk])[table.match.pk].users


def stands_in(table: Snapshot | Change, user: User, present: Collection[int]) -> bool:
    """Whether the user may deal in place of the host.

    In a slow match, any player may once the table is full. Otherwise the host must be offline.
    """
    if table.match.is_slow:
        return bool(table.seat_of(user)) and len(table.seats) == table.match.size
    enough = len(table.seats) - len(left_out(table)) >= min(table.match.rules.seat_counts)
    is_there = bool(table.seat_of(user)) and user.pk in present
    return enough and is_there and table.match.host_id not in present


def left_out(table: Snapshot | Change) -> list[Seat]:
    """The seats to remove when another player deals for the absent host.

    They are the host's and their companions', and only if a short turn clock would time them out.
    """
    if table.match.clock is None or table.match.is_slow:
        return []
    hosts = (seat for seat in table.people if seat.user_id == table.match.host_id)
    return [seat for host in hosts for seat in table.on_phone_with(host)]
