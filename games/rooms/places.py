"""Transfers a guest's place (membership and score) in a room to another user.

That happens when the guest signs in to an account, or asks for the place from another browser.
"""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts import blocks, successions
from accounts import services as accounts
from accounts.models import Block, User
from accounts.names import name_key
from accounts.sanctions import ensure_may_chat, ensure_may_play
from games.chat import services as chat
from games.inbox import services as inbox
from games.matches import handovers
from games.matches.changes import changing as changing_match
from games.models import Match, Member, PlaceRequest, Room, Seat
from games.rooms import membership
from games.rooms.changes import changing, changing_with_match, rooms_of
from games.rooms.events import member_left
from games.rooms.inbox_kinds import Called, PlaceMoved
from games.rooms.roster import Roster
from khouki_site.common.marked_names import unmarked
from khouki_site.common.refusals import NotAllowed, Refused

REQUEST_LASTS = timedelta(hours=1)
TOTALS = ("games", "wins", "evening_games", "evening_wins")
STANDING = ("status", "joined_at", "reads_from", "wish", "wished_at")


def claimable(roster: Roster) -> list[Member]:
    return [member for member in roster.users if member.user and member.user.guest_name]


def requests_in(room: Room) -> QuerySet[PlaceRequest]:
    asked = PlaceRequest.objects.filter(created_at__gt=timezone.now() - REQUEST_LASTS)
    return asked.filter(member__room=room).select_related("member__user", "user").order_by("pk")


def may_decide(roster: Roster, own: Member, request: PlaceRequest) -> bool:
    """Whether the member `own` may approve or refuse a request to take over a guest's place.

    That guest may. If they are not connected, so may a host who is trusted (`_can_vouch`) or whose
    last game was also the guest's last.
    """
    if own == request.member:
        return True
    if request.member.user_id in roster.connected or not roster.may_host(own):
        return False
    have_just_played = own.last_game == request.member.last_game > 0
    return have_just_played or _can_vouch(roster, own, request.member)


def _can_vouch(roster: Roster, own: Member, member: Member) -> bool:
    """Whether the host `own` is trusted to approve a request for `member`'s place.

    A newcomer who joined after `member` is not, unless they own the room: they could steal the
    place by asking for it from a second browser and approving their own request.
    """
    is_senior = own.user_id == roster.room.owner_id or own.joined_at <= member.joined_at
    return is_senior or not own.is_new


def ask(*, room_id: int, user: User, member_id: int) -> None:
    handovers.REQUESTS.hit(user.pk)
    with changing(room_id) as roster:
        member = _ensure_claimable(roster, member_id, user)
        PlaceRequest.objects.filter(member__room=room_id, user=user).delete()
        if requests_in(roster.room).filter(refused=False).count() >= handovers.MOST_OPEN_REQUESTS:
            raise Refused(_("Several people are waiting for an answer. Try again in a while."))
        PlaceRequest.objects.create(member=member, user=user)


def ask_by_name(*, room_id: int, user: User, name: str) -> None:
    """Ask for the named guest's place. A wrong name gives no error, to hide who is in the room."""
    for member in claimable(Roster.of(Room.objects.get(pk=room_id))):
        if name_key(unmarked(member.name)) == name_key(name):
            return ask(room_id=room_id, user=user, member_id=member.pk)
    return handovers.REQUESTS.hit(user.pk)


@transaction.atomic
def decide(*, room_id: int, user: User, request_id: int, approve: bool) -> None:
    asked = PlaceRequest.objects.filter(pk=request_id, member__room=room_id, refused=False)
    if (request := asked.first()) and request.member.user:
        accounts.lock_users(request.user, request.member.user)
        # The requester may take the guest's name, which updates the matches that show it. Lock
        # both users' matches now, as matches must be locked before rooms.
        Match.objects.of_any(request.user, request.member.user).lock()
    with changing_with_match(room_id) as roster:
        if (request := asked.first()) is None:
            raise Refused(_("That request has been answered already."))
        if not may_decide(roster, own := roster.require_member(user), request):
            raise NotAllowed
        if not approve:
            asked.update(refused=True)
            return
        member, owner = (
            _ensure_claimable(roster, request.member_id, request.user),
            roster.room.owner,
        )
        is_vouched_for = _can_vouch(roster, own, member)
        _hand_over(roster, member, request.user)
        if not is_vouched_for:  # The requester may be an impostor, so do not pass on ownership.
            roster.room.owner = owner


def carry_over(*, guest: User, user: User) -> None:
    """Move a guest's places to the account that they sign in to, where that account is welcome."""
    PlaceRequest.objects.filter(user=guest).delete()
    for room in rooms_of(guest):
        with changing(room.pk, even_if_closed=True) as roster:
            member = room.members.get(user=guest)
            if member.is_inside and not _is_welcome(roster, guest, user):
                membership.take_out(roster, member)
            # If the guest was removed, keep their row: `was_removed` uses it to bar the account.
            elif member.status != Member.Status.REMOVED:
                _move(roster, member, user)


def _is_welcome(roster: Roster, guest: User, user: User) -> bool:
    try:
        ensure_may_chat(guest)
    except Refused:
        return False
    others = set(roster.user_ids) - {guest.pk}
    return blocks.may_meet(user, others) and not membership.was_removed(roster.room, user)


def _ensure_claimable(roster: Roster, member_id: int, user: User) -> Member:
    ensure_may_play(user)
    member = next((one for one in claimable(roster) if one.pk == member_id), None)
    if member is None or roster.member_of(user):
        raise NotAllowed(_("That seat cannot be asked for."))
    refusal = membership.obstacle(roster, user)
    if refusal and not isinstance(refusal, membership.Locked):  # A lock stops only newcomers.
        raise refusal
    return member


def _hand_over(roster: Roster, member: Member, user: User) -> None:
    room, guest = roster.room, member.user
    assert guest is not None
    if user.is_guest:
        accounts.take_name_and_face(user=user, of=guest)
    if room.match_id and room.match_on_show:
        with changing_match(room.match_id) as change:
            seat = change.seat_of(guest)
            if seat and seat.departure != Seat.Departure.REMOVED and not change.seat_of(user):
                handovers.hand_over(change, seat, user)
    # The requester may be an impostor, so hide earlier chat from them, and copy only the guest's
    # blocks of this room's past or present members. They still inherit the guest's sanctions.
    member.reads_from, member.arriving_until = roster.now, roster.now + membership.TIME_TO_CONNECT
    for block in guest.blocks.filter(blocked__memberships__room=room).exclude(blocked=user):
        Block.objects.get_or_create(blocker=user, blocked_id=block.blocked_id)
    successions.record(earlier=guest, later=user, same_person=True)
    member_left.send(Room, roster=roster, member=member)
    _move(roster, member, user)
    chat.announce_arrival(room=room, user=user)
    inbox.post(PlaceMoved, to=[guest.pk], about=room)


def _move(roster: Roster, member: Member, user: User) -> None:
    """Give the member's row to the user. If the user has one too, the two scores are added up."""
    room = roster.room
    if member.user_id:
        inbox.remove(Called.sent_by(member.user_id, room))
    if member.user_id == room.owner_id:
        room.owner = user
    member.requests.all().delete()
    if other := room.members.filter(user=user).first():
        # Keep the row that played most recently, as a seat in the current match may point to it.
        kept, merged = sorted([member, other], key=lambda one: one.last_game, reverse=True)
        for total in TOTALS:
            setattr(kept, total, getattr(kept, total) + getattr(merged, total))
        if merged.status != Member.Status.OUTSIDE and kept.status != Member.Status.REMOVED:
            for field in STANDING:
                setattr(kept, field, getattr(merged, field))
        merged.companions.update(companion_of=kept)
        merged.delete()
        member = kept
    member.user = user
    member.save()
