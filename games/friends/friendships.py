"""Friend requests and friendships. Each change to a pair locks both users, to prevent races."""

from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import blocks
from accounts.models import User
from accounts.sanctions import ensure_may_chat, ensure_may_play
from accounts.services import lock_acting_user, refresh_pages
from games.friends import opponents, selectors
from games.friends.inbox_kinds import FriendAdded, FriendAsked, subject_for
from games.friends.models import FriendRequest, Friendship, Privacy
from games.inbox import services as inbox
from khouki_site.common.limits import RateLimit
from khouki_site.common.persian import local_digits
from khouki_site.common.refusals import Invalid, NotAllowed, Refused

MOST_FRIENDS, MOST_TO_ANSWER = 300, 50
REQUEST_LASTS = timedelta(days=30)  # A declined request also cannot be repeated for this long.
REQUESTS = RateLimit("friend-requests", 40, 24 * 3600)  # High enough to add a whole school class.


@transaction.atomic
def ask(*, user: User, other: User, by_link: bool = False) -> None:
    """Send a friend request. A blocked or already declined one looks sent but notifies nobody."""
    lock_acting_user(user, other)
    ensure_may_approach(user, other)
    if selectors.are_friends(user, other):
        return
    if other.requests_sent.to_answer().filter(recipient=user).exists():
        accept(user=user, other=other)
        return
    ensure_may_chat(user)
    _ensure_takes_requests(other, user, by_link=by_link)
    if not user.requests_sent.current().filter(recipient=other).update(withdrawn=False):
        _send(user, other)
    refresh_pages(user)


@transaction.atomic
def accept(*, user: User, other: User) -> None:
    lock_acting_user(user, other)
    if selectors.are_friends(user, other):
        return
    ensure_may_play(user)
    is_asked = other.requests_sent.to_answer().filter(recipient=user).exists()
    if not is_asked or not blocks.may_meet(user, [other.pk]):
        raise Refused(_("This request is no longer open."))
    _ensure_room(user)
    if other.friendships.count() >= MOST_FRIENDS:
        raise Refused(_("This player has no room for more friends."))
    Friendship.objects.bulk_create(
        [Friendship(user=user, friend=other), Friendship(user=other, friend=user)]
    )
    either_way = Q(sender=user, recipient=other) | Q(sender=other, recipient=user)
    FriendRequest.objects.filter(either_way).delete()
    inbox.withdraw(about=subject_for(other.pk), to=[user.pk])
    inbox.post(FriendAdded, to=[other.pk], about=subject_for(user.pk), sender=user)


@transaction.atomic
def decline(*, user: User, other: User) -> None:
    lock_acting_user(user, other)
    _decline(user, other)


@transaction.atomic
def end(*, user: User, other: User) -> None:
    """End a friendship or withdraw a friend request, without notifying the other user."""
    lock_acting_user(user, other)
    _end(user, other)
    refresh_pages(user)


def part_after_block(*, user: User, other: User, **signal: Any) -> None:
    """On `block_added`, end the pair's friendship and any friend requests between them.

    The block is not revealed: to the blocked user, a request they sent just looks unanswered.
    """
    _decline(user, other)
    _end(user, other)


def deliver_after_block(*, user: User, other: User, since: datetime, **signal: Any) -> None:
    """Handle `block_lifted`: deliver a request hidden by the block, unless withdrawn or expired."""
    hidden = other.requests_sent.filter(recipient=user, expires_at__gte=since + REQUEST_LASTS)
    hidden.filter(withdrawn=True).delete()
    if request := hidden.current().first():
        hidden.update(declined=False)
        announce(request)


def renew_link(*, user: User) -> None:
    Privacy.objects.get_or_create(user=user)
    Privacy.objects.filter(user=user).update(link_version=F("link_version") + 1)


def announce(request: FriendRequest) -> None:
    inbox.post(
        FriendAsked,
        to=[request.recipient_id],
        about=subject_for(request.sender_id),
        sender=request.sender,
        until=request.expires_at,
    )


def ensure_may_approach(user: User, other: User) -> None:
    if user == other:
        raise Invalid(_("That is you!"))
    ensure_may_play(user)
    if other.pk in blocks.blocked_by(user):
        raise NotAllowed(_("You have blocked this player."))


def _ensure_takes_requests(other: User, user: User, *, by_link: bool) -> None:
    is_known = by_link or other.pk in opponents.played(user, [other.pk])
    if not Privacy.of(other).takes_requests(from_opponent=is_known):
        raise NotAllowed(_("This player does not take friend requests from everyone."))


def _ensure_room(user: User) -> None:
    if user.friendships.count() >= MOST_FRIENDS:
        reason = _("You can have up to %(count)s friends. Remove one first.")
        raise Refused(reason % {"count": local_digits(MOST_FRIENDS)})


def _send(user: User, other: User) -> None:
    _ensure_room(user)
    if other.requests_received.to_answer().count() >= MOST_TO_ANSWER:
        raise Refused(_("This player has too many requests waiting. Try again another day."))
    REQUESTS.hit(user.pk)
    user.requests_sent.filter(recipient=other).delete()  # Remove any expired earlier request.
    request = user.requests_sent.create(
        recipient=other,
        expires_at=timezone.now() + REQUEST_LASTS,
        declined=not blocks.may_meet(user, [other.pk]),
    )
    if not request.declined:
        announce(request)


def _decline(user: User, other: User) -> None:
    theirs = other.requests_sent.to_answer().filter(recipient=user)
    theirs.update(declined=True, expires_at=timezone.now() + REQUEST_LASTS)
    inbox.withdraw(FriendAsked, about=subject_for(other.pk), to=[user.pk])


def _end(user: User, other: User) -> None:
    Friendship.objects.filter(Q(user=user, friend=other) | Q(user=other, friend=user)).delete()
    own = user.requests_sent.filter(recipient=other)
    own.filter(declined=False).delete()
    own.update(withdrawn=True)
    inbox.withdraw(about=subject_for(user.pk), to=[other.pk])
    inbox.withdraw(FriendAdded, about=subject_for(other.pk), to=[user.pk])
