"""Each write to a room is a short transaction that locks the row by incrementing its version.

Rooms are locked after users and matches, because the end of a match writes the room's score.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from games.matches.refusals import StaleMove
from games.models import Match, Room
from games.models.room import RoomQuerySet
from games.rooms.roster import Roster
from khouki_site.common import groups
from khouki_site.common.refusals import NotAllowed


class RoomClosed(NotAllowed):
    reason = _("A moderator has closed this room.")


@contextmanager
def changing(room_id: int, *, even_if_closed: bool = False) -> Iterator[Roster]:
    """Lock a room, yield its roster, and save the room. An exception rolls everything back."""
    with transaction.atomic():
        row = Room.objects.filter(pk=room_id)
        row.update(version=F("version") + 1)
        room = row.select_related("match", "owner").get()
        if room.closed_at and not even_if_closed:
            raise RoomClosed
        before = {field.attname: getattr(room, field.attname) for field in Room._meta.fields}
        yield Roster.of(room)
        room.used_at = timezone.now()
        # Save only the changed fields: posting chat or ending a match updates this row directly,
        # and a full save would overwrite that.
        room.save(update_fields=[name for name in before if getattr(room, name) != before[name]])
        groups.send_on_commit(groups.of_room(room_id), {"type": "room.changed"})


@contextmanager
def changing_with_match(room_id: int, *, even_if_closed: bool = False) -> Iterator[Roster]:
    """Like `changing`, for a change that may also touch the room's game, which is locked first."""
    with transaction.atomic():
        match_id = Room.objects.values_list("match", flat=True).get(pk=room_id)
        Match.objects.filter(pk=match_id).lock()
        with changing(room_id, even_if_closed=even_if_closed) as roster:
            if roster.room.match_id != match_id:
                raise StaleMove
            yield roster


def rooms_of(*users: User) -> RoomQuerySet:
    """The rooms with a Member row, of any status, for these users. Sorted by id, for locking."""
    return Room.objects.filter(pk__in=Room.objects.filter(members__user__in=users)).order_by("pk")


def redraw_rooms_of(*, user: User, **signal: Any) -> None:
    """Make the pages of a user's rooms show that user's new name or avatar.

    Wait for the commit: rooms must be locked after matches, which the caller may yet lock.
    """
    transaction.on_commit(lambda: rooms_of(user).increment_versions(), robust=True)
