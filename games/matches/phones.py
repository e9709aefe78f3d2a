"""Lets several people play on one phone.

The phone's user holds one seat, like any player. The others are that seat's *companions*: seats
with a name and no user. They leave when the user does, and stay with the seat if someone else
takes it over.
"""

import zlib
from collections.abc import Collection
from typing import Any

from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.models.user import GIVEN_AVATARS
from accounts.names import name_key
from accounts.sanctions import ensure_name_was_not_removed
from games.matches import seating
from games.matches.changes import Change, changing
from games.matches.refusals import HasLeft, NotPlaying, NotYourTurn, StaleMove
from games.matches.snapshots import Snapshot
from games.models import Match, Seat
from khouki_site.common.refusals import NotAllowed


def add_companion(*, match_id: int, user: User, name: str) -> None:
    with changing(match_id) as change:
        change.ensure_waiting()
        own = change.require_seat(user)
        if change.match.public:
            raise NotAllowed(_("A phone can be shared only at a private table."))
        seating.ensure_may_sit(user, public=False)
        ensure_name_was_not_removed(name, user=user)
        if name_key(name) in {name_key(seat.chosen_name) for seat in change.seats}:
            raise seating.NameAtTable(_("Someone at the table has this name. Please pick another."))
        seat_companion(change, own, name)


def seat_companion(change: Change, own: Seat, name: str, **fields: Any) -> None:
    avatar = avatar_for(name, taken={seat.face for seat in change.seats})
    seating.add_seat(change, companion_of_id=own.pk, given_name=name, avatar=avatar, **fields)


def bring_companions(change: Change, own: Seat, *, before: Seat) -> None:
    """Seat the people who shared this phone in the previous match, while there are free seats."""
    for seat in before.companions.all()[: change.match.size - len(change.seats)]:
        seat_companion(change, own, seat.given_name, earlier_wins=seat.series_wins)


def seat_to_reveal(snapshot: Snapshot, *, user: User, number: int) -> Seat:
    """Return the seat on turn after `number` moves. Refuse unless it is on this user's phone."""
    own = snapshot.require_seat(user)
    if not snapshot.match.is_playing or (turn := snapshot.view(None).turn) is None:
        raise NotPlaying
    if own.has_left:
        raise HasLeft
    if number != snapshot.match.move_count:
        raise StaleMove
    if snapshot.holder_of(snapshot.seats[turn]) != own:
        raise NotYourTurn
    return snapshot.seats[turn]


def last_names(user: User) -> list[str]:
    """Return the names from the last match in which the user shared their phone, theirs first."""
    latest = Seat.objects.filter(companion_of__user=user).order_by("-pk").first()
    if latest is None:
        return [user.own_name] if user.own_name else []
    seats = Seat.objects.on_phone_of(user).filter(match=latest.match_id)
    return [seat.chosen_name for seat in seats.select_related("user") if seat.chosen_name]


def given_names(user: User) -> list[str]:
    names = Seat.objects.on_phone_of(user).exclude(given_name="").order_by("given_name")
    return list(names.values_list("given_name", flat=True).distinct())


def erase_names(user: User) -> None:
    """Erase the names typed on the user's phone. The caller must send `appearance_changed`."""
    Match.objects.of(user).lock()
    Seat.objects.on_phone_of(user).exclude(given_name="").update(given_name="")


def avatar_for(name: str, *, taken: Collection[str]) -> str:
    """Pick a free avatar, if there is one. A name gets the same one each time if it can."""
    faces = GIVEN_AVATARS
    start = zlib.crc32(name_key(name).encode()) % len(faces)
    return next((face for face in faces[start:] + faces[:start] if face not in taken), faces[start])
