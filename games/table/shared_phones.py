"""How a table shows the seats that are played from one phone."""

from collections.abc import Sequence
from typing import NamedTuple

from games.matches.snapshots import Snapshot
from games.models import Seat


class SharedPhone(NamedTuple):
    number: int  # From 1. It is 0 if the table has no other shared phone to tell it from.


def shared_phones(seats: Sequence[Seat]) -> list[SharedPhone | None]:
    """One for each seat. Nobody is marked if the whole table is on one phone."""
    holders = sorted({seat.companion_of_id for seat in seats if seat.companion_of_id})
    if not holders or sum(bool(seat.user_id) for seat in seats) < 2:
        return [None] * len(seats)
    phones = {pk: SharedPhone(at + 1 if len(holders) > 1 else 0) for at, pk in enumerate(holders)}
    return [phones.get(seat.companion_of_id or seat.pk) for seat in seats]


def last_to_hold(snapshot: Snapshot, phone: list[Seat]) -> int:
    """The seat to show at the bottom, so that the table turns on a reveal and not on a move."""
    indexes = [seat.index for seat in phone]
    movers = (turn.seat for turn in reversed(snapshot.view(None).history))
    return next((index for index in movers if index in indexes), indexes[0])
