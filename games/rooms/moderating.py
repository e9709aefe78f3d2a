"""Moderators' actions on a room. The moderation panel checks permissions before calling."""

from datetime import timedelta

from accounts.models import User
from games.inbox import services as inbox
from games.models import Member, PlaceRequest, Room
from games.rooms import membership
from games.rooms.changes import changing
from games.rooms.events import link_revoked
from games.rooms.inbox_kinds import Closed, NameRemoved

NAME_HELD = timedelta(days=30)


def rename(*, room_id: int, name: str) -> None:
    """Replace the name. With an empty one, the room is called after its owner again."""
    with changing(room_id, even_if_closed=True) as roster:
        room = roster.room
        if room.named_by_id:
            inbox.post(NameRemoved, to=[room.named_by_id], about=f"room-name:{room.pk}")
        room.name, room.named_by, room.name_held_until = name, None, roster.now + NAME_HELD


def close(*, room_id: int) -> None:
    """Shut everyone out. Players can still finish a game under way, at the match's own URL."""
    with changing(room_id, even_if_closed=True) as roster:
        room = roster.room
        room.closed_at = room.closed_at or roster.now
        room.members.update(kept_until=None)
        PlaceRequest.objects.filter(member__room=room).delete()
        link_revoked.send(Room, room=room)
        inbox.withdraw(about=room)
        inbox.post(Closed, to=roster.user_ids, about=room)


def reopen(*, room_id: int) -> None:
    with changing(room_id, even_if_closed=True) as roster:
        roster.room.closed_at = None
        inbox.withdraw(Closed, about=roster.room)


def erase_companions(user: User) -> None:
    """Remove the user's companions from their rooms, and erase the names typed for them."""
    named = Member.objects.filter(companion_of__user=user).exclude(given_name="")
    for room_id in sorted(set(named.values_list("room", flat=True))):
        with changing(room_id, even_if_closed=True) as roster:
            if own := roster.member_of(user):
                for companion in roster.on_phone_of(own)[1:]:
                    membership.take_out(roster, companion)
            named.filter(room=room_id).update(given_name="")
