"""Updates room invitations, their reserved seats and their notifications as rooms change."""

from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet

from accounts import blocks
from accounts.models import User
from games.friends.inbox_kinds import InvitationAccepted, InvitationDeclined, Invited
from games.friends.kept_seats import INVITATION_WAITS
from games.friends.models import RoomInvitation
from games.friends.terms import Terms
from games.inbox import services as inbox
from games.inbox.models import Notification
from games.models import Member, Room
from games.rooms import membership
from games.rooms.roster import Roster

ANSWERS = (InvitationAccepted, InvitationDeclined)


def announce(invitation: RoomInvitation) -> None:
    """Notify the invited player, unless a ban, a block or an earlier removal keeps them out.

    The sender is not told of that: to them, the invitation just looks unanswered.
    """
    room, player = invitation.room, invitation.recipient
    members = Member.objects.inside().filter(room=room).values_list("user", flat=True)
    is_welcome = blocks.may_meet(player, members) and not membership.was_removed(room, player)
    if is_welcome and not player.sanctions.bans_in_force().exists():
        sender, until = invitation.sender, invitation.expires_at
        inbox.post(
            Invited, to=[player.pk], about=room, sender=sender, facts=_facts(room), until=until
        )


def record_answer(
    roster: Roster, invitation: RoomInvitation, answer: RoomInvitation.Answer
) -> None:
    """Save the answer, and notify the sender unless they have the room in view."""
    RoomInvitation.objects.filter(pk=invitation.pk).update(answer=answer)
    inbox.withdraw(Invited, about=roster.room, to=[invitation.recipient_id])
    if invitation.sender_id not in roster.connected:
        inbox.post(
            InvitationAccepted if answer == invitation.Answer.ACCEPTED else InvitationDeclined,
            to=[invitation.sender_id],
            about=roster.room,
            sender=invitation.recipient,
            facts={"room": roster.room.reference},
            until=roster.now + INVITATION_WAITS,
        )


def release_seat(invitation: RoomInvitation) -> None:
    seat = Member.objects.filter(room=invitation.room_id, user=invitation.recipient_id)
    seat.update(kept_until=None)
    seat.filter(status=Member.Status.OUTSIDE, last_game=0).delete()


def cancel(invitations: QuerySet[RoomInvitation]) -> None:
    """Delete the invitations, their reserved seats and their notifications.

    Each room's version is incremented only after the commit, so this transaction locks no room.
    """
    for invitation in invitations.select_related("room"):
        room = invitation.room
        if not invitation.answer:
            release_seat(invitation)
        inbox.withdraw(Invited, about=room, to=[invitation.recipient_id])
        answers = _lines(room).filter(kind_name__in=[kind.name for kind in ANSWERS])
        inbox.remove(answers.filter(sender=invitation.recipient_id))
        invitation.delete()
        transaction.on_commit(partial(_redraw, room.pk), robust=True)


def follow_entry(*, roster: Roster, member: Member, **signal: Any) -> None:
    """On `member_entered`, mark the user's invitation accepted, even if they came by the link."""
    assert member.user_id is not None
    room = roster.room
    inbox.withdraw(*ANSWERS, about=room, to=[member.user_id])
    inbox.remove(_lines(room).filter(kind_name=InvitationDeclined.name, sender=member.user_id))
    if invitation := room.invitations.filter(recipient=member.user_id, answer="").first():
        record_answer(roster, invitation, RoomInvitation.Answer.ACCEPTED)


def follow_exit(*, roster: Roster, member: Member, **signal: Any) -> None:
    """On `member_left`, cancel the invitations to this room that the member sent or received."""
    cancel(roster.room.invitations.filter(Q(sender=member.user_id) | Q(recipient=member.user_id)))


def follow_terms(*, room: Room, **signal: Any) -> None:
    _lines(room).filter(kind_name=Invited.name).update(facts=_facts(room))
    inbox.redraw(Invited, about=room)


def follow_link(*, room: Room, **signal: Any) -> None:
    """On `link_revoked`, cancel unanswered invitations, which would still let people in."""
    cancel(room.invitations.filter(answer=""))


def part_after_block(*, user: User, other: User, **signal: Any) -> None:
    """On `block_added`, cancel the blocker's invitations to the blocked user.

    Those from the blocked user are kept, so they look unanswered and reveal no block.
    """
    cancel(user.room_invitations_sent.filter(recipient=other))


def deliver_after_block(*, user: User, other: User, **signal: Any) -> None:
    """On `block_lifted`, deliver the invitations to either user that the block held back."""
    for one, another in ((user, other), (other, user)):
        kept = one.room_invitations_received.keeping_a_seat()
        for invitation in kept.filter(room__in=Member.objects.of(another).values("room")):
            announce(invitation)


def carry_over(*, guest: User, user: User) -> None:
    """Move a guest's invitations to their account. Their room memberships must be moved first."""
    received = guest.room_invitations_received.keeping_a_seat()
    inbox.remove(guest.inbox.filter(kind_name=Invited.name, match=None))
    user.room_invitations_received.filter(room__in=received.values("room")).delete()
    received.update(recipient=user)
    guest.room_invitations_sent.filter(answer="").update(sender=user)
    cancel(user.room_invitations_received.filter(sender__in=blocks.blocked_by(user) | {user.pk}))
    for invitation in user.room_invitations_received.keeping_a_seat():
        announce(invitation)
    cancel(user.room_invitations_sent.filter(recipient__in=blocks.blocked_by(user)))
    lines = Notification.objects.filter(kind_name=Invited.name, match=None, sender=guest)
    inbox.remove(lines.filter(user__in=blocks.avoided_by(user)))
    lines.update(sender=user)


def _facts(room: Room) -> dict[str, Any]:
    return {"room": room.reference, "terms": Terms.of(room)}


def _lines(room: Room) -> QuerySet[Notification]:
    return Notification.objects.filter(subject=inbox.subject_key(room))


def _redraw(room_id: int) -> None:
    Room.objects.filter(pk=room_id).increment_versions()
