"""Sending and answering table invitations. `kept_seats` updates them when the table changes."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import blocks
from accounts.models import User
from accounts.sanctions import ensure_may_chat
from accounts.services import lock_acting_user
from games.friends import friendships, kept_seats, opponents, selectors
from games.friends.inbox_kinds import InvitationAccepted, InvitationDeclined, Invited
from games.friends.models import Invitation
from games.inbox import services as inbox
from games.matches import seating, tables
from games.matches.changes import Change, changing
from games.models import Match, MatchEvent, Seat
from games.rules import CLASSIC
from khouki_site.common.limits import RateLimit
from khouki_site.common.refusals import NotAllowed, Refused

# Invitations between the same two players within this time lead to the same table.
AT_ONCE = timedelta(minutes=15)
INVITATIONS = RateLimit("invitations", 60, 3600)
INVITATIONS_TO_ONE = RateLimit("invitations-to-one", 6, 3600)


@transaction.atomic
def invite_to_new_table(*, host: User, player: User) -> Match:
    """Open a two-player table, or reuse the table of a recent invitation between the pair."""
    lock_acting_user(host, player)
    _ensure_may_invite(host, player)
    if earlier := _just_sent(player, host) or _just_sent(host, player):
        tables.join(match_id=earlier.match_id, user=host)
        return earlier.match
    _close_unanswered_tables(host)
    match = tables.open_table(host=host, size=2, public=False, clock=None, ruleset=CLASSIC)
    with changing(match.pk) as change:
        _keep_seat(change, host, player, opened_table=True)
    return change.match


@transaction.atomic
def invite(*, match: Match, host: User, player: User) -> Match:
    """Invite a player to `match` and return it.

    If the player has just invited the host to a two-player table, join and return that instead.
    """
    lock_acting_user(host, player)
    _ensure_may_invite(host, player)
    crossing = _just_sent(player, host) if match.size == 2 else None
    if crossing and crossing.match_id != match.pk and not crossing.answer:
        Match.objects.filter(pk__in=[match.pk, crossing.match_id]).lock()
        tables.leave(match_id=match.pk, user=host)
        tables.join(match_id=crossing.match_id, user=host)
        return crossing.match
    with changing(match.pk) as change:
        change.ensure_waiting(host=host)
        kept = change.match.invitations.keeping_a_seat()
        if not change.seat_of(player) and not kept.filter(recipient=player).exists():
            if len(change.seats) + kept.count() >= change.match.size:
                raise Refused(_("Every seat is taken or kept. Free one first."))
            _keep_seat(change, host, player)
    return match


@transaction.atomic
def accept(*, match_id: int, user: User) -> None:
    """Seat the invited user. An expired invitation still works if the table has a free seat."""
    lock_acting_user(user)
    with changing(match_id) as change:
        if change.seat_of(user):
            return
        if not change.match.invitations.filter(recipient=user).exists():
            raise Refused(_("This invitation is no longer open."))
        tables.admit(change, user)


def decline(*, match_id: int, user: User) -> None:
    if not user.invitations_received.filter(match=match_id, answer="").exists():
        return
    with changing(match_id) as change:
        if invitation := change.match.invitations.filter(recipient=user, answer="").first():
            kept_seats.record_answer(change, invitation, Invitation.Answer.DECLINED)


def free_seat(*, match_id: int, host: User, player_id: int) -> None:
    with changing(match_id) as change:
        change.ensure_waiting(host=host)
        kept_seats.cancel(change.match.invitations.filter(recipient=player_id))


def part_after_block(*, user: User, other: User, **signal: Any) -> None:
    """Handle `block_added`. The blocked user's invitations remain, and look unanswered to them."""
    kept_seats.cancel(user.invitations_sent.filter(recipient=other, answer=""))
    kinds = [Invited.name, InvitationAccepted.name, InvitationDeclined.name]
    inbox.remove(user.inbox.filter(sender=other, kind_name__in=kinds))


def deliver_after_block(*, user: User, other: User, **signal: Any) -> None:
    """Handle `block_lifted`: deliver the invitations to either user that the block held back."""
    for one, another in ((user, other), (other, user)):
        kept = one.invitations_received.keeping_a_seat().filter(match__seats__user=another)
        for invitation in kept.select_related("match", "sender", "recipient"):
            _announce(invitation)


def _ensure_may_invite(host: User, player: User) -> None:
    friendships.ensure_may_approach(host, player)
    if not selectors.are_friends(host, player):
        if not opponents.played(host, [player.pk]).get(player.pk):
            raise NotAllowed(_("You can invite your friends, and opponents of the last 7 days."))
        ensure_may_chat(host)


def _just_sent(sender: User, recipient: User) -> Invitation | None:
    """Find a recent invitation to a two-player table that is waiting or has no moves yet."""
    sent = sender.invitations_sent.filter(
        recipient=recipient, sent_at__gt=timezone.now() - AT_ONCE, match__size=2
    )
    for invitation in sent.select_related("match").order_by("-sent_at"):
        match = invitation.match
        is_just_dealt = match.is_playing and not match.move_count
        if (match.is_waiting and not invitation.answer) or is_just_dealt:
            return invitation
    return None


def _close_unanswered_tables(host: User) -> None:
    """Close tables whose invited player never came, as they count towards the host's limit."""
    opened = host.invitations_sent.filter(opened_table=True, match__started_at=None)
    for match_id in sorted(opened.values_list("match", flat=True)):
        if not Invitation.objects.filter(match=match_id).keeping_a_seat().exists():
            with changing(match_id) as change:
                if change.match.is_waiting and change.seats == [change.seat_of(host)]:
                    seating.vacate(change, change.seats[0])


def _keep_seat(change: Change, host: User, player: User, *, opened_table: bool = False) -> None:
    INVITATIONS_TO_ONE.hit((host.pk, player.pk))
    INVITATIONS.hit(host.pk)
    match = change.match
    until = change.now + kept_seats.wait_at(match)
    renewed = {"sender": host, "answer": "", "sent_at": change.now, "expires_at": until}
    invitation, _is_new = Invitation.objects.update_or_create(
        match=match,
        recipient=player,
        defaults=renewed,
        create_defaults=renewed | {"opened_table": opened_table},
    )
    match.events.filter(kind=MatchEvent.Kind.REMOVED, user=player).delete()
    _announce(invitation)


def _announce(invitation: Invitation) -> None:
    """A banned or blocked player is not notified, and appears not to answer."""
    match, player = invitation.match, invitation.recipient
    seated = Seat.objects.filter(match=match.pk).values_list("user", flat=True)
    if not player.sanctions.bans_in_force().exists() and blocks.may_meet(player, seated):
        until = invitation.expires_at
        inbox.post(Invited, to=[player.pk], about=match, sender=invitation.sender, until=until)
