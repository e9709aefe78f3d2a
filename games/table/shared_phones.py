"""How a table shows the seats that are played from one phone."""

from collections.abc import Sequence
from typing import NamedTuple

from games.matches.snapshots import Snapshot
from games.models import Seat


class SharedPhone(NamedTuple):
    number: int  # Numbers a table's shared phones from 1, or is 0 if the table has only one.


def shared_phones(seats: Sequence[Seat]) -> list[SharedPhone | None]:
    """Return each seat's shared phone or None. All are None if the whole table is on one phone."""
    holders = sorted({seat.companion_of_id for seat in seats if seat.companion_of_id})
    if not holders or sum(bool(seat.user_id) for seat in seats) < 2:
        return [None] * len(seats)
    phones = {pk: SharedPhone(at + 1 if len(holders) > 1 else 0) for at, pk in enumerate(holders)}
    return [phones.get(seat.companion_of_id or seat.pk) for seat in seats]


def last_to_hold(snapshot: Snapshot, phone: list[Seat]) -> int:
    """Return the index of the phone's seat that moved most recently, to draw at the bottom."""
    indexes = [seat.index for seat in phone]
    movers = (turn.seat for turn in reversed(snapshot.view(None).history))
    return next((index for index in movers if index in indexes), indexes[0])
