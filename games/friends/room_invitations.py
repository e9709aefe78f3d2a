"""Sending and answering invitations to rooms. `room_seats` updates them when the room changes."""

from contextlib import suppress

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.services import lock_acting_user
from games.friends import invitations, room_seats, selectors
from games.friends.kept_seats import INVITATION_WAITS
from games.friends.models import RoomInvitation
from games.friends.terms import USUAL_TERMS, Terms
from games.matches.refusals import NotHost
from games.models import Member, Room
from games.rooms import membership
from games.rooms.changes import changing
from games.rooms.roster import Roster
from games.rules import CLASSIC
from khouki_site.common.refusals import NotAllowed, Refused


@transaction.atomic
def invite_to_play(*, host: User, player: User) -> Room:
    """Keep the player a seat in a room for the two of them, and return that room.

    If the player has already invited the host, that invitation's room is reused.
    """
    lock_acting_user(host, player)
    invitations.ensure_may_invite(host, player)
    if (room := _room_of_two(host, player)) is None:
        room = membership.open_room(owner=host, ruleset=CLASSIC)
    # Entering marks the host ready to play. Skip it if the room has a clock or a non-classic
    # ruleset, so that the host sees those settings before a game is dealt.
    elif Terms.of(room) == USUAL_TERMS:
        _enter(room, host)
    with changing(room.pk) as roster:
        if roster.member_of(host):
            _keep_seat(roster, host, player)
    return roster.room


@transaction.atomic
def invite(*, room_id: int, host: User, player: User) -> None:
    lock_acting_user(host, player)
    with changing(room_id) as roster:
        _ensure_hosts(roster, host)
        if not selectors.are_friends(host, player):
            raise NotAllowed(_("Only friends can be invited into this room."))
        invitations.ensure_may_invite(host, player)
        if roster.room.members.filter(user=player, status=Member.Status.REMOVED).exists():
            raise Refused(_("This player was removed from the room. Let them back first."))
        _keep_seat(roster, host, player)


@transaction.atomic
def accept(*, reference: int, user: User, terms_seen: str | None = None) -> Room:
    """Enter the room. Refuse an expired or answered invitation, as entering reveals the link."""
    lock_acting_user(user)
    received = user.room_invitations_received.filter(room__reference=reference)
    if (invitation := received.select_related("room").first()) is None:
        raise invitations.NoLongerOpen
    with changing(invitation.room_id) as roster:
        if not received.keeping_a_seat().exists():
            if roster.member_of(user):  # Accepting twice is harmless.
                return roster.room
            raise invitations.NoLongerOpen
        if not roster.member_of(user) and (refusal := membership.obstacle(roster, user)):
            raise refusal
        Terms.of(roster.room).ensure_seen(terms_seen)
    _enter(roster.room, user)
    # Cancel the user's own invitations to the sender, or each could end up in the other's room.
    room_seats.cancel(user.room_invitations_sent.filter(recipient=invitation.sender_id, answer=""))
    return roster.room


@transaction.atomic
def decline(*, reference: int, user: User) -> None:
    lock_acting_user(user)
    received = user.room_invitations_received.filter(room__reference=reference).keeping_a_seat()
    for room_id in received.values_list("room", flat=True):
        with changing(room_id, even_if_closed=True) as roster:
            if invitation := received.first():
                room_seats.release_seat(invitation)
                room_seats.record_answer(roster, invitation, RoomInvitation.Answer.DECLINED)


def free_seat(*, room_id: int, host: User, player_id: int) -> None:
    with changing(room_id) as roster:
        _ensure_hosts(roster, host)
        room_seats.cancel(roster.room.invitations.filter(recipient=player_id, answer=""))


def _room_of_two(host: User, player: User) -> Room | None:
    """Find a room that these two alone belong to or are invited to.

    If they are not friends, only a room with an unexpired invitation and no games yet counts.
    """
    pair = [host.pk, player.pk]
    between = RoomInvitation.objects.filter(sender__in=pair, recipient__in=pair)
    own = Q(pk__in=Member.objects.of(host).values("room"))
    theirs = Q(pk__in=Member.objects.of(player).values("room"))
    sent = Q(pk__in=between.filter(sender=host).values("room"))
    received = Q(pk__in=between.filter(sender=player).keeping_a_seat().values("room"))
    outsiders = Member.objects.filter(room=OuterRef("pk"), user__isnull=False).filter(
        ~Q(user__in=pair) | Q(status=Member.Status.REMOVED)
    )
    rooms = Room.objects.filter(own & (theirs | sent) | received, ~Exists(outsiders))
    if not selectors.are_friends(host, player):
        just_sent = between.filter(expires_at__gt=timezone.now())
        rooms = rooms.filter(games=0, pk__in=just_sent.values("room"))
    return rooms.filter(closed_at=None).order_by("-used_at").first()


def _enter(room: Room, user: User) -> None:
    # If a member already has this guest's name, the room's page will ask the guest for another.
    with suppress(membership.NameInRoom):
        membership.enter(room_id=room.pk, user=user)


def _keep_seat(roster: Roster, host: User, player: User) -> None:
    room, member = roster.room, roster.member_of(player)
    is_there = member is not None and player.pk in roster.connected
    if is_there or room.invitations.keeping_a_seat().filter(recipient=player).exists():
        return
    membership.keep_seat(roster, player, wait=INVITATION_WAITS)
    invitations.count_towards_limits(host, player)
    until = roster.now + INVITATION_WAITS
    invitation, _is_new = RoomInvitation.objects.update_or_create(
        room=room,
        recipient=player,
        defaults={"sender": host, "answer": "", "sent_at": roster.now, "expires_at": until},
    )
    room_seats.announce(invitation)


def _ensure_hosts(roster: Roster, user: User) -> None:
    if not roster.may_host(roster.require_member(user)):
        raise NotHost
