from datetime import datetime, timedelta
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet

from accounts import blocks
from accounts.models import User
from accounts.services import refresh_pages
from accounts.user_data import AbsoluteUrl, UserData
from games.friends import friendships, invitations, kept_seats, room_seats
from games.friends.inbox_kinds import FriendAdded, FriendAsked, subject_for
from games.friends.models import (
    FriendRequest,
    FriendRequestQuerySet,
    Friendship,
    Invitation,
    Privacy,
    RoomInvitation,
)
from games.inbox import services as inbox

INVITATIONS_KEPT = timedelta(days=7)  # How long after expiry an invitation is deleted.


class FriendData(UserData):
    models = (FriendRequest, Friendship, Invitation, Privacy, RoomInvitation)
    keeps_guests = ("friendships", "requests_sent")

    def download(self, user: User, absolute_url: AbsoluteUrl) -> dict[str, Any]:
        """Like the site's pages, the export does not reveal which requests were declined."""
        privacy = Privacy.of(user)
        sent = user.requests_sent.shown_as_sent().select_related("recipient")
        received = user.requests_received.to_answer().select_related("sender")
        blocked = blocks.blocked_by(user)
        return {
            "friend_settings": {
                "requests_from": privacy.requests_from,
                "shows_presence": privacy.shows_presence,
            },
            "friends": [
                {"name": row.friend.name, "since": row.since}
                for row in user.friendships.select_related("friend")
            ],
            "friend_requests": [
                *({"to": one.recipient.name, "at": one.sent_at} for one in sent),
                *({"from": one.sender.name, "at": one.sent_at} for one in received),
            ],
            "invitations": [
                {
                    "from": one.sender.name,
                    "to": one.recipient.name,
                    "at": one.sent_at,
                    "answer": one.answer,
                }
                for invited in (_invitations_of(user), _room_invitations_of(user))
                for one in invited.exclude(sender__in=blocked).select_related("sender", "recipient")
            ],
        }

    def delete(self, user: User) -> None:
        for invitation in user.invitations_received.filter(answer="").select_related("sender"):
            transaction.on_commit(partial(refresh_pages, invitation.sender), robust=True)
        kept_seats.cancel(_invitations_of(user))
        room_seats.cancel(_room_invitations_of(user))
        Friendship.objects.filter(Q(user=user) | Q(friend=user)).delete()
        _requests_of(user).delete()
        Privacy.objects.filter(user=user).delete()
        inbox.withdraw(about=subject_for(user.pk))
        inbox.remove(user.inbox.filter(kind_name__in=[FriendAsked.name, FriendAdded.name]))

    def carry_over(self, guest: User, user: User) -> None:
        """Move a guest's friends, requests and invitations to the account that they signed in to.

        Those involving a blocked player are dropped, as are the guest's privacy settings.
        """
        _part_from_blocked(guest, user)
        strangers = blocks.avoided_by(user) | {user.pk}
        _carry_friends(guest, user, strangers)
        _carry_requests(guest, user, strangers)
        received = guest.invitations_received.filter(answer="").exclude(sender__in=strangers)
        received.exclude(match__invitations__recipient=user).update(recipient=user)
        room_seats.carry_over(guest=guest, user=user)
        self.delete(guest)
        _post_requests(user)

    def expired(self, now: datetime) -> list[QuerySet[Any]]:
        return [
            FriendRequest.objects.filter(expires_at__lt=now),
            Invitation.objects.filter(expires_at__lt=now - INVITATIONS_KEPT),
            RoomInvitation.objects.filter(expires_at__lt=now - INVITATIONS_KEPT),
        ]


def _invitations_of(user: User) -> QuerySet[Invitation]:
    return Invitation.objects.filter(Q(sender=user) | Q(recipient=user))


def _room_invitations_of(user: User) -> QuerySet[RoomInvitation]:
    return RoomInvitation.objects.filter(Q(sender=user) | Q(recipient=user))


def _requests_of(user: User) -> FriendRequestQuerySet:
    return FriendRequest.objects.filter(Q(sender=user) | Q(recipient=user))


def _part_from_blocked(guest: User, user: User) -> None:
    """End the account's friendships and invitations with anyone blocking or blocked by `guest`."""
    pairs = [(user, block.blocked) for block in guest.blocks.select_related("blocked")]
    pairs += [(block.blocker, user) for block in guest.blocked_by.select_related("blocker")]
    for blocker, blocked in pairs:
        friendships.part_after_block(user=blocker, other=blocked)
        invitations.part_after_block(user=blocker, other=blocked)
        room_seats.part_after_block(user=blocker, other=blocked)


def _carry_friends(guest: User, user: User, strangers: set[int]) -> None:
    own = set(user.friendships.values_list("friend", flat=True))
    new = guest.friendships.exclude(friend__in=own | strangers).order_by("since")
    moved = list(
        new.values_list("friend", flat=True)[: max(friendships.MOST_FRIENDS - len(own), 0)]
    )
    guest.friendships.filter(friend__in=moved).update(user=user)
    Friendship.objects.filter(user__in=moved, friend=guest).update(friend=user)
    friends = [*own, *moved]
    _requests_of(user).filter(Q(sender__in=friends) | Q(recipient__in=friends)).delete()
    inbox.remove(user.inbox.filter(kind_name=FriendAsked.name, sender__in=friends))
    inbox.withdraw(FriendAsked, about=subject_for(user.pk), to=friends)


def _carry_requests(guest: User, user: User, strangers: set[int]) -> None:
    """Move declined requests too, so that a guest cannot repeat one by signing in."""
    settled = strangers | set(user.friendships.values_list("friend", flat=True))
    sent = guest.requests_sent.exclude(recipient__in=settled)
    sent.exclude(recipient__in=user.requests_sent.values("recipient")).update(sender=user)
    received = guest.requests_received.exclude(sender__in=settled)
    received.exclude(sender__in=user.requests_received.values("sender")).update(recipient=user)


def _post_requests(user: User) -> None:
    """Notify the recipients of the friend requests that the account inherited from a guest."""
    for request in _requests_of(user).to_answer().select_related("sender", "recipient"):
        if not request.recipient.inbox.filter(subject=subject_for(request.sender_id)).exists():
            friendships.announce(request)
