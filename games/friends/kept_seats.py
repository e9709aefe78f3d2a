"""Updates invitations and their reserved seats whenever a player joins or leaves a table."""

from collections.abc import Sequence
from datetime import timedelta
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts import blocks
from accounts.models import User
from games.friends.inbox_kinds import InvitationAccepted, InvitationDeclined, Invited
from games.friends.models import Invitation
from games.inbox import services as inbox
from games.inbox.models import Notification
from games.matches import hosting
from games.matches.changes import Change, changing
from games.models import Match, Seat
from khouki_site.common.isolation import isolated
from khouki_site.common.refusals import Refused

INVITATION_WAITS = timedelta(minutes=15)


class SeatsKept(Refused):
    reason = _("The empty seats are kept for invited players. The host can free one.")


def wait_at(match: Match) -> timedelta:
    return match.time_control.table_waits if match.is_slow else INVITATION_WAITS


def follow_waiting_room(*, change: Change, **signal: Any) -> None:
    """Handle `waiting_room_changed`: update invitations, and refuse to fill a reserved seat."""
    match, kept = change.match, 0
    for earlier_id, holder in change.new_holders.items():
        _pass_on(match, earlier_id, holder)
    if change.has_new_ruleset:
        inbox.redraw(Invited, about=match)
    if invitations := list(match.invitations.all()):
        _settle(change, invitations)
        kept = match.invitations.keeping_a_seat().count()
    if kept and len(change.seats) + kept > match.size:
        raise SeatsKept
    if kept != match.kept_seats:
        change.set(kept_seats=kept)


def release_expired() -> None:
    expired = Invitation.objects.filter(
        answer="", expires_at__lte=timezone.now(), match__kept_seats__gt=0
    )
    for match_id in set(expired.values_list("match", flat=True)):
        with isolated("Cannot free the kept seats of match %s", match_id):
            _recount(match_id)


def _recount(match_id: int) -> None:
    """Update the match's count of reserved seats after an invitation expires or is deleted."""
    kept = Invitation.objects.filter(match=match_id).keeping_a_seat().count()
    if Match.objects.filter(pk=match_id, kept_seats__gt=kept).exists():
        with changing(match_id):
            pass  # Even an empty change runs `follow_waiting_room`, which recounts the seats.


def _pass_on(match: Match, earlier_id: int, holder: User) -> None:
    """When `holder` takes over a guest's seat, make them the sender of the guest's invitations."""
    sent = match.invitations.filter(sender=earlier_id)
    cancel(sent.filter(recipient__in=blocks.blocked_by(holder) | {holder.pk}))
    sent.update(sender=holder)
    lines = Notification.objects.filter(match=match, kind_name=Invited.name, sender=earlier_id)
    # Where there is a block, remove only the notification, so the invitation looks unanswered.
    inbox.remove(lines.filter(user__in=blocks.avoided_by(holder)))
    lines.update(sender=holder)


def _settle(change: Change, invitations: list[Invitation]) -> None:
    match = change.match
    seated = {seat.user_id for seat in change.people}
    arrived = [
        invitation
        for invitation in invitations
        if invitation.recipient_id in seated and invitation.answer != Invitation.Answer.ACCEPTED
    ]
    for invitation in arrived:
        record_answer(change, invitation, Invitation.Answer.ACCEPTED)
    if not match.is_waiting:
        cancel(match.invitations.exclude(recipient__in=seated))
        return
    cancel(match.invitations.exclude(sender__in=seated))
    cancel(
        match.invitations.filter(answer=Invitation.Answer.ACCEPTED).exclude(recipient__in=seated)
    )


def record_answer(change: Change, invitation: Invitation, answer: Invitation.Answer) -> None:
    """Save the answer to an invitation, and notify its sender unless they have the table open."""
    invitation.answer = answer
    invitation.save(update_fields=["answer"])
    inbox.withdraw(Invited, about=change.match, to=[invitation.recipient_id])
    if invitation.sender_id not in hosting.connected(change):
        inbox.post(
            InvitationAccepted if answer == Invitation.Answer.ACCEPTED else InvitationDeclined,
            to=[invitation.sender_id],
            about=change.match,
            sender=invitation.recipient,
            until=change.now + wait_at(change.match),
        )


def cancel(invitations: QuerySet[Invitation]) -> None:
    """Delete the invitations, and the related notifications of both sender and recipient."""
    for invitation in invitations.select_related("match", "sender"):
        inbox.withdraw(Invited, about=invitation.match, to=[invitation.recipient_id])
        answers = invitation.sender.inbox.filter(
            match=invitation.match,
            sender=invitation.recipient_id,
            kind_name__in=[InvitationAccepted.name, InvitationDeclined.name],
        )
        inbox.remove(answers)
        invitation.delete()
        transaction.on_commit(partial(_recount, invitation.match_id), robust=True)


def withdraw_answers(*, match: Match, seats: Sequence[Seat], **signal: Any) -> None:
    """Handle `match_ended` by removing the match's "invitation accepted" notifications."""
    if match.host_id and sum(seat.user_id is not None for seat in seats) > 1:
        inbox.withdraw(InvitationAccepted, about=match)
