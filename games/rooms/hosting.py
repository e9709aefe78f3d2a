"""A host's actions: renaming or locking the room, renewing its link, and removing people."""

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.sanctions import ensure_may_chat
from games.inbox import services as inbox
from games.matches.refusals import NotHost
from games.models import Member, PlaceRequest, Room, Seat
from games.models.match import new_code
from games.models.room import NEW_FOR
from games.rooms import membership
from games.rooms.changes import changing, changing_with_match
from games.rooms.events import link_revoked
from games.rooms.inbox_kinds import PutOut
from games.rooms.roster import Roster
from khouki_site.common.dates import show_date
from khouki_site.common.limits import RateLimit
from khouki_site.common.refusals import Refused

MOST_LEAVERS_SHOWN = 10
RENAMES, RENEWALS = RateLimit("room-names", 20, 3600), RateLimit("room-links", 10, 3600)


def rename(*, room_id: int, user: User, name: str) -> None:
    ensure_may_chat(user)
    with changing(room_id) as roster:
        _ensure_may_manage(roster, user)
        if (until := roster.room.name_held_until) and until > roster.now:
            reason = _("A moderator changed this room's name, and it stays until %(date)s.")
            raise Refused(reason % {"date": show_date(until)})
        RENAMES.hit(room_id)
        roster.room.name, roster.room.named_by = name, user


def set_locked(*, room_id: int, user: User, locked: bool) -> None:
    with changing(room_id) as roster:
        _ensure_may_manage(roster, user)
        roster.room.locked = locked


def renew_link(*, room_id: int, user: User, code_seen: str) -> Room:
    """Give the room a new code, unless it has had one since the page loaded (a double tap)."""
    with changing(room_id) as roster:
        _ensure_may_manage(roster, user)
        if (room := roster.room).code == code_seen:
            RENEWALS.hit(room_id)
            room.former_code, room.code = room.code, new_code()
            PlaceRequest.objects.filter(member__room=room).delete()
            link_revoked.send(Room, room=room)
    return room


def remove(*, room_id: int, user: User, member_id: int) -> None:
    """Remove a person, who cannot come back until they are readmitted, or a bot or a companion."""
    with changing_with_match(room_id) as roster:
        own = roster.require_member(user)
        present_or_past = [*roster.members, *recent_leavers(roster.room)]
        member = next((one for one in present_or_past if one.pk == member_id), None)
        if member is None:
            raise Refused(_("That player is no longer at the table."))
        if not may_remove(roster, own, member):
            raise NotHost
        if member.user_id is None:
            membership.take_out(roster, member)
            return
        membership.take_out_of_the_game(roster, member, Seat.Departure.SENT_OFF)
        membership.take_out(roster, member, Member.Status.REMOVED)
        inbox.post(PutOut, to=[member.user_id], about=roster.room)


def recent_leavers(room: Room) -> QuerySet[Member]:
    """Users who joined lately and left. The host can still remove them, to stop them returning."""
    left = room.members.filter(status=Member.Status.OUTSIDE, kept_until=None, user__is_active=True)
    lately = left.filter(joined_at__gt=timezone.now() - NEW_FOR)
    return lately.select_related("user").order_by("-joined_at")[:MOST_LEAVERS_SHOWN]


def may_remove(roster: Roster, own: Member, member: Member) -> bool:
    """Whether `own` may remove `member`.

    A host who is not the owner cannot remove a user who joined before them.
    """
    if member.user_id is None:
        return member.companion_of_id == own.pk or (
            roster.may_set_up(own) if member.bot else roster.may_host(own)
        )
    if member == own or member.user_id == roster.room.owner_id or not roster.may_host(own):
        return False
    return own.user_id == roster.room.owner_id or member.joined_at > own.joined_at


def readmit(*, room_id: int, user: User, member_id: int) -> None:
    with changing(room_id) as roster:
        _ensure_may_manage(roster, user)
        removed = roster.room.members.filter(pk=member_id, status=Member.Status.REMOVED)
        removed.update(status=Member.Status.OUTSIDE)


def _ensure_may_manage(roster: Roster, user: User) -> None:
    if not roster.may_manage(roster.require_member(user)):
        raise NotHost
