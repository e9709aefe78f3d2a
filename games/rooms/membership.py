"""Opening a room, entering it and leaving it."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Count
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts import blocks, successions
from accounts import services as accounts
from accounts.models import User
from accounts.names import name_key
from accounts.sanctions import ensure_may_play
from games.chat import services as chat
from games.inbox import services as inbox
from games.matches import leaving, phones, tables
from games.matches.changes import changing as changing_match
from games.models import Member, Room, Seat
from games.rooms.changes import changing, changing_with_match, rooms_of
from games.rooms.events import member_entered, member_left
from games.rooms.inbox_kinds import Called, PutOut
from games.rooms.roster import Roster
from games.rules import Ruleset
from khouki_site.common.limits import RateLimit
from khouki_site.common.refusals import NotAllowed, Refused

MOST_IN_AN_EVENING = 12
MOST_MEMBERS = 30  # For one room, including companions and members who are not playing today.
MOST_ROOMS = 30  # For one user.
NEW_ROOMS, ENTRIES = RateLimit("rooms", 30, 3600), RateLimit("room-entries", 30, 3600)
TIME_TO_CONNECT = timedelta(seconds=20)


class NotWelcome(NotAllowed):
    """Removed and blocked users get the same message, so that a block is not revealed."""

    reason = _("You cannot enter this room.")


class HasBlocked(NotAllowed):
    reason = _("You have blocked someone in this room.")


class Locked(NotAllowed):
    reason = _("This room is locked. Ask its host to unlock it.")


class RoomFull(Refused):
    reason = _("This room is full: 12 people are in it this evening.")


class NameInRoom(Refused):
    reason = _("Someone here has this name. If it is you, pick yourself from the list below.")


@transaction.atomic
def open_room(*, owner: User, ruleset: Ruleset, clock: int | None = None) -> Room:
    accounts.lock_acting_user(owner)
    ensure_may_play(owner)
    NEW_ROOMS.hit(owner.pk)
    _ensure_space_for_a_room(owner)
    room = Room.objects.create(owner=owner, ruleset=ruleset.name, clock=clock)
    member = Member.objects.create(room=room, user=owner)
    if owner.own_name:  # A new guest is first asked for a name, inside the room.
        set_wish(Roster.of(room), member, Member.Wish.PLAY)
    return room


@transaction.atomic
def enter(*, room_id: int, user: User, name: str = "") -> None:
    """Make the user a member, ready to play the next game. Entering twice is harmless."""
    accounts.lock_acting_user(user)
    ensure_may_play(user)
    if name and not (user.own_name or user.chose_avatar):
        _give_a_free_face(user, room_id, name)
    if name and user.is_guest and name != user.guest_name:
        tables.name_guest(guest=user, name=name)
    with changing(room_id) as roster:
        member = roster.member_of(user) or _admit(roster, user)
        set_wish(roster, member, Member.Wish.PLAY)
        inbox.withdraw(PutOut, about=roster.room, to=[user.pk])
        member_entered.send(Room, roster=roster, member=member)


def set_wish(roster: Roster, member: Member, wish: Member.Wish) -> None:
    """Record whether the member plays or watches next. Repeating it keeps their place in line."""
    if not roster.has_sat_down(member) and not member.is_invited:
        ensure_space(roster, len(roster.on_phone_of(member)))
    if roster.wish_of(member) != wish:
        member.wish, member.wished_at = wish, roster.now
    if member.user_id not in roster.connected:
        member.arriving_until = roster.now + TIME_TO_CONNECT
    member.save(update_fields=["wish", "wished_at", "arriving_until"])
    inbox.remove(Called.about(roster.room).filter(user=member.user_id))


def keep_seat(roster: Roster, user: User, *, wait: timedelta) -> None:
    """Reserve an invited user a place, even in a locked room, and priority in the next game."""
    member = roster.room.members.filter(user=user).first() or Member(
        room=roster.room, user=user, status=Member.Status.OUTSIDE
    )
    if not (member.is_invited or (member.is_inside and roster.has_sat_down(member))):
        ensure_space(roster, 1)
    member.kept_until = roster.now + wait
    member.save()


def obstacle(roster: Roster, user: User | None) -> Refused | None:
    """Return why this visitor, who is not a member, may not even look in."""
    if user and not blocks.blocked_by(user).isdisjoint(roster.user_ids):
        return HasBlocked()
    if user and (was_removed(roster.room, user) or not blocks.may_meet(user, roster.user_ids)):
        return NotWelcome()
    expected = {roster.room.owner_id, *(member.user_id for member in roster.invited)}
    return Locked() if roster.room.locked and not (user and user.pk in expected) else None


def was_removed(room: Room, user: User) -> bool:
    removed = room.members.filter(status=Member.Status.REMOVED)
    return removed.filter(successions.own_or_inherited(user, time_field="joined_at")).exists()


def ensure_name_is_free(roster: Roster, name: str) -> None:
    """Refuse a name that a guest or companion here has. Unlike usernames, theirs can clash."""
    taken = {
        name_key(one.user.guest_name if one.user else one.given_name) for one in roster.members
    }
    if name_key(name) in taken - {""}:
        raise NameInRoom


def ensure_space(roster: Roster, people: int) -> None:
    """Refuse if this many more people would exceed the limit for one evening (session of play).

    Invited users count, and so do members who recently played or chose to play or watch.
    """
    counted = (one for one in roster.everyone if not one.bot)
    taken = sum(one.is_invited or (one.is_inside and roster.has_sat_down(one)) for one in counted)
    if taken + people > MOST_IN_AN_EVENING:
        raise RoomFull


def ensure_space_for_a_member(roster: Roster) -> None:
    if len(roster.members) - len(roster.bots) >= MOST_MEMBERS:
        raise Refused(_("This room has all the members it can have. Its host can remove some."))


@transaction.atomic
def leave(*, room_id: int, user: User) -> None:
    with changing_with_match(room_id) as roster:
        member = roster.require_member(user)
        take_out_of_the_game(roster, member, Seat.Departure.RESIGNED)
        take_out(roster, member)


def take_out(roster: Roster, member: Member, status: Member.Status = Member.Status.OUTSIDE) -> None:
    """Remove a member and their companions from the room.

    A user's `Member` row is kept: it holds their scores, and a REMOVED `status` stops them
    from entering again.
    """
    room, leavers = roster.room, roster.on_phone_of(member)
    member.requests.all().delete()
    if member.user_id:
        inbox.withdraw(Called, about=room, to=[member.user_id])
        inbox.remove(Called.sent_by(member.user_id, room))
        member_left.send(Room, roster=roster, member=member)
    if member.user_id and member.user_id == room.owner_id:
        room.owner = _heir([one for one in roster.users if one != member])
    rows = room.members.filter(pk__in=[one.pk for one in leavers])
    rows.update(status=Member.Status.OUTSIDE, wish="", wished_at=None, youngest=False)
    rows.filter(pk=member.pk).update(status=status, kept_until=None, arriving_until=None)
    rows.filter(user=None, last_game=0).delete()


def take_out_of_the_game(roster: Roster, member: Member, how: Seat.Departure) -> None:
    """Give the member's seat in the game under way to a bot.

    Call this inside `changing_with_match`, because the match must be locked before the room.
    """
    if not (roster.is_playing and roster.room.match_id and member.user):
        return
    with changing_match(roster.room.match_id) as change:
        seat = change.seat_of(member.user)
        if seat and not seat.has_left:
            leaving.depart(change, seat, how)
        elif seat and how == Seat.Departure.SENT_OFF:
            # They have already left. Marking the seat SENT_OFF stops them from taking it back.
            change.set_seat(seat, departure=how)


def part_after_block(*, user: User, other: User, **signal: Any) -> None:
    """On `block_added`, one of the two leaves each room they share. A game under way goes on."""
    for room in rooms_of(user).filter(pk__in=other.memberships.inside().values("room")):
        with changing(room.pk) as roster:
            own, theirs = roster.member_of(user), roster.member_of(other)
            if not (own and theirs):
                continue
            if yields_to_a_block(roster, theirs, by=own):
                take_out(roster, theirs)
                inbox.post(PutOut, to=[other.pk], about=room)
            else:
                take_out(roster, own)


def yields_to_a_block(roster: Roster, member: Member, *, by: Member) -> bool:
    """Whether `member` leaves the room when `by` blocks them. If not, `by` leaves.

    The owner always stays. Otherwise `by` stays only if `member` is a newcomer to the room
    (`Member.is_new`) and `by` is not.
    """
    is_stranger = member.is_new and not by.is_new
    owner_id = roster.room.owner_id
    return by.user_id == owner_id or (is_stranger and member.user_id != owner_id)


def _heir(members: list[Member]) -> User | None:
    heir = min(members, key=lambda one: (one.is_new, one.joined_at), default=None)
    return heir.user if heir else None


def _give_a_free_face(guest: User, room_id: int, name: str) -> None:
    """Replace a new guest's random avatar if it is taken, as scores identify players by avatar."""
    others = Member.objects.inside().filter(room=room_id).exclude(user=guest)
    taken = {member.face for member in others.select_related("user")}
    if guest.avatar in taken:
        accounts.set_preferences(user=guest, avatar=phones.avatar_for(name, taken=taken))


def _admit(roster: Roster, user: User) -> Member:
    if refusal := obstacle(roster, user):
        raise refusal
    ensure_name_is_free(roster, user.guest_name)
    ENTRIES.hit(user.pk)
    ensure_space_for_a_member(roster)
    _ensure_space_for_a_room(user)
    room = roster.room
    member, _is_new = Member.objects.update_or_create(
        room=room,
        user=user,
        defaults={
            "status": Member.Status.INSIDE,
            "joined_at": timezone.now(),
            "reads_from": timezone.now(),
        },
    )
    room.owner = room.owner or _heir(roster.users) or user
    chat.announce_arrival(room=room, user=user)
    return member


def _ensure_space_for_a_room(user: User) -> None:
    """At the limit, give up the user's oldest room that nobody else has ever entered."""
    if Member.objects.of(user).count() < MOST_ROOMS:
        return
    own = Room.objects.filter(owner=user, games=0).alias(people=Count("members"))
    if (unused := own.filter(people=1).order_by("used_at").first()) is None:
        raise Refused(_("You are in as many rooms as one player can be. Leave one first."))
    unused.members.all().delete()
    Room.objects.filter(pk=unused.pk).update(owner=None)
