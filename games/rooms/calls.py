from datetime import timedelta

from accounts import blocks
from accounts.models import User
from accounts.sanctions import ensure_may_chat
from games.inbox import services as inbox
from games.models import Member, Room
from games.rooms import membership
from games.rooms.changes import changing
from games.rooms.inbox_kinds import Called
from games.rooms.roster import Roster
from khouki_site.common.limits import RateLimit

CALL_LASTS = timedelta(hours=2)
# How long the next game's automatic start waits for an absent member who was asked to come.
WAITED_FOR = timedelta(minutes=10)
CALLS = RateLimit("room-calls", 6, 3600)  # For each member of each room.


def call_the_others(*, room_id: int, user: User) -> None:
    """Mark the caller as ready, and notify the absent members who have not been called yet."""
    ensure_may_chat(user)
    with changing(room_id) as roster:
        room, own = roster.room, roster.require_member(user)
        if not (roster.wish_of(own) or roster.is_playing):
            membership.set_wish(roster, own, Member.Wish.PLAY)
        absent = {one.user_id for one in roster.users if one.user_id and not roster.is_there(one)}
        if readers := absent - called_to(room) - blocks.avoided_by(user) - {user.pk}:
            CALLS.hit((room.pk, user.pk))
            facts, until = {"room": room.reference}, roster.now + CALL_LASTS
            inbox.post(Called, to=readers, about=room, sender=user, facts=facts, until=until)


def called_to(room: Room) -> set[int]:
    """The ids of the users who have been called, and have not answered."""
    return set(Called.about(room).current().values_list("user", flat=True))


def on_their_way(roster: Roster) -> list[Member]:
    recent = Called.about(roster.room).filter(posted_at__gt=roster.now - WAITED_FOR)
    called = set(recent.values_list("user", flat=True))
    return [member for member in roster.users if member.user_id in called]
