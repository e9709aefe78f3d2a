from datetime import datetime, timedelta
from typing import Any

from django.db.models import QuerySet

from accounts.models import User
from accounts.user_data import AbsoluteUrl, UserData
from games.models import Member, PlaceRequest, Room
from games.models.room import NEW_FOR
from games.rooms import membership, places
from games.rooms.changes import changing, rooms_of

UNUSED_ROOMS_KEPT = timedelta(days=365)


class RoomData(UserData):
    """A deleted user's score stays on each room's scoreboard, with no name."""

    models = (Member, PlaceRequest, Room)
    keeps_guests = ("memberships",)

    def download(self, user: User, absolute_url: AbsoluteUrl) -> dict[str, Any]:
        rows = user.memberships.select_related("room__owner").prefetch_related("companions")
        return {
            "rooms": [
                {
                    "name": member.room.title if member.is_inside else None,
                    "link": absolute_url(member.room.members_url),
                    "is_member": member.is_inside,
                    "is_owner": member.room.owner_id == user.pk,
                    "joined_at": member.joined_at,
                    "games": member.games,
                    "wins": member.wins,
                    "on_this_phone": [one.given_name for one in member.companions.all()],
                }
                for member in rows
                if member.is_inside or member.games
            ]
        }

    def lock(self, *users: User) -> None:
        rooms_of(*users).lock()

    def delete(self, user: User) -> None:
        PlaceRequest.objects.filter(user=user).delete()
        for room in rooms_of(user):
            with changing(room.pk, even_if_closed=True) as roster:
                if member := roster.member_of(user):
                    membership.take_out(roster, member)
                room.members.filter(user=user).update(kept_until=None)
                room.members.filter(companion_of__user=user).update(given_name="")
        # A room's name is text that the user typed, and often holds their own name.
        named = Room.objects.filter(named_by=user)
        named.increment_versions()
        named.update(name="", named_by=None)
        Room.objects.filter(owner=user).update(owner=None)

    def carry_over(self, guest: User, user: User) -> None:
        places.carry_over(guest=guest, user=user)
        Room.objects.filter(named_by=guest).update(named_by=user)

    def expired(self, now: datetime) -> list[QuerySet[Any]]:
        never_played = Member.objects.filter(status=Member.Status.OUTSIDE, last_game=0)
        return [
            PlaceRequest.objects.filter(created_at__lt=now - places.REQUEST_LASTS),
            never_played.filter(joined_at__lt=now - NEW_FOR).exclude(kept_until__gt=now),
            Room.objects.filter(used_at__lt=now - UNUSED_ROOMS_KEPT),
        ]
