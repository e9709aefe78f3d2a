"""Sending and answering table invitations. `kept_seats` updates them when the table changes."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.utils.translation import gettext_lazy as _

from accounts import blocks
from accounts.models import User
from accounts.sanctions import ensure_may_chat
from accounts.services import lock_acting_user
from games.friends import friendships, kept_seats, opponents, selectors
from games.friends.inbox_kinds import InvitationAccepted, InvitationDeclined, Invited
from games.friends.models import Invitation
from games.friends.terms import Terms
from games.inbox import services as inbox
from games.matches import tables
from games.matches.changes import Change, changing
from games.models import Match, MatchEvent, Room, Seat
from games.rooms.roster import Roster
from games.rules import Ruleset
from khouki_site.common.limits import RateLimit
from khouki_site.common.refusals import NotAllowed, Refused

INVITATIONS = RateLimit("invitations", 60, 3600)
INVITATIONS_TO_ONE = RateLimit("invitations-to-one", 6, 3600)


class NoLongerOpen(Refused):
    reason = _("This invitation is no longer open.")


@transaction.atomic
def invite(*, match: Match, host: User, player: User) -> None:
    lock_acting_user(host, player)
    is_repeated = host.invitations_sent.filter(match=match, recipient=player).exists()
    ensure_may_invite(host, player, have_met=is_repeated)
    with changing(match.pk) as change:
        change.ensure_waiting(host=host)
        kept = change.match.invitations.keeping_a_seat()
        if not change.seat_of(player) and not kept.filter(recipient=player).exists():
            if len(change.seats) + kept.count() >= change.match.size:
                raise Refused(_("Every seat is taken or kept. Free one first."))
            _keep_seat(change, host, player)


@transaction.atomic
def invite_to_slow_match(
    *, host: User, players: Sequence[User], ruleset: Ruleset, clock: int, room: Room | None = None
) -> Match:
    """Open a slow table with a seat kept for each player.

    Members of `room` can invite each other. The match keeps no trace of the room.
    """
    lock_acting_user(host, *players)
    members = Roster.of(room).user_ids if room else []
    for player in players:
        ensure_may_invite(host, player, have_met=host.pk in members and player.pk in members)
    size = len(players) + 1
    match = tables.open_table(host=host, size=size, public=False, clock=clock, ruleset=ruleset)
    with changing(match.pk) as change:
        for player in players:
            _keep_seat(change, host, player)
    return change.match


@transaction.atomic
def accept(*, match_id: int, user: User, terms_seen: str | None = None) -> None:
    """Seat the invited user. An expired invitation still works if the table has a free seat."""
    lock_acting_user(user)
    with changing(match_id) as change:
        if change.seat_of(user):
            return
        if not change.match.invitations.filter(recipient=user).exists():
            raise NoLongerOpen
        Terms.of(change.match).ensure_seen(terms_seen)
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
    """On `block_added`, cancel the blocker's unanswered invitations to the blocked user.

    Those from the blocked user are only hidden, so they look unanswered and reveal no block.
    """
    kept_seats.cancel(user.invitations_sent.filter(recipient=other, answer=""))
    kinds = [Invited.name, InvitationAccepted.name, InvitationDeclined.name]
    inbox.remove(user.inbox.filter(sender=other, kind_name__in=kinds))


def deliver_after_block(*, user: User, other: User, **signal: Any) -> None:
    """Handle `block_lifted`: deliver the invitations to either user that the block held back."""
    for one, another in ((user, other), (other, user)):
        kept = one.invitations_received.keeping_a_seat().filter(match__seats__user=another)
        for invitation in kept.select_related("match", "sender", "recipient"):
            _announce(invitation)


def ensure_may_invite(host: User, player: User, *, have_met: bool = False) -> None:
    """`have_met` lets the host invite someone who is neither a friend nor a recent opponent."""
    friendships.ensure_may_approach(host, player)
    if not selectors.are_friends(host, player):
        if not (have_met or opponents.played(host, [player.pk]).get(player.pk)):
            raise NotAllowed(_("You can invite your friends, and opponents of the last 7 days."))
        ensure_may_chat(host)


def count_towards_limits(host: User, player: User) -> None:
    INVITATIONS_TO_ONE.hit((host.pk, player.pk))
    INVITATIONS.hit(host.pk)


def _keep_seat(change: Change, host: User, player: User) -> None:
    count_towards_limits(host, player)
    match = change.match
    until = change.now + kept_seats.wait_at(match)
    invitation, _is_new = Invitation.objects.update_or_create(
        match=match,
        recipient=player,
        defaults={"sender": host, "answer": "", "sent_at": change.now, "expires_at": until},
    )
    match.events.filter(kind=MatchEvent.Kind.REMOVED, user=player).delete()
    _announce(invitation)


def _announce(invitation: Invitation) -> None:
    """Notify the recipient, unless they are banned or a block keeps them from the table.

    The invitation then just looks unanswered, so its sender learns of neither.
    """
    match, player = invitation.match, invitation.recipient
    seated = Seat.objects.filter(match=match.pk).values_list("user", flat=True)
    if not player.sanctions.bans_in_force().exists() and blocks.may_meet(player, seated):
        until = invitation.expires_at
        inbox.post(Invited, to=[player.pk], about=match, sender=invitation.sender, until=until)
