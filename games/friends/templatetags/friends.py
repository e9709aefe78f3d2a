from collections.abc import Sequence
from typing import Any

from django import template
from django.template import Context
from django.utils import timezone

from accounts.models import User
from accounts.visitors import signed_in, visitor
from games.friends import selectors
from games.friends.inbox_kinds import Invited
from games.friends.selectors import Friend, Tie
from games.inbox.models import Notification
from games.models import SLOW_CLOCKS, Match, Member, Room, Seat, TimeControl
from games.rooms.panel import Person
from khouki_site.common.htmx import seconds_to_refresh

register = template.Library()

ON_THE_HOME_PAGE = 4
FRIENDS_TO_INVITE, OPPONENTS_TO_INVITE = 60, 10
# The values of `Person.state` for someone who is not in the room. "called" means asked to come.
ABSENT = ("away", "called", "invited")


@register.simple_tag(takes_context=True)
def tie_to(context: Context, player: User) -> Tie | None:
    user = visitor(context["request"])
    return next(iter(selectors.ties(user, [player])), None) if user else None


@register.simple_tag(takes_context=True)
def recent_opponents(context: Context) -> list[User]:
    user = visitor(context["request"])
    return selectors.recent_opponents(user, ON_THE_HOME_PAGE) if user else []


@register.simple_tag(takes_context=True)
def may_be_invited(context: Context) -> bool:
    user = visitor(context["request"])
    return user is not None and selectors.may_be_invited(user)


@register.simple_tag(takes_context=True)
def waiting_room(context: Context, match: Match, seats: Sequence[Seat]) -> dict[str, Any]:
    """Return the waiting room's invitations and, for the host, the players they can invite."""
    user, seated = signed_in(context["request"]), {seat.user_id for seat in seats}
    invitations = list(match.invitations.select_related("recipient").order_by("pk"))
    ends = [invitation.expires_at for invitation in invitations if invitation.keeps_a_seat]
    is_host = user.pk == match.host_id
    has_room = is_host and len(seats) + len(ends) < match.size
    listed = seated | {invitation.recipient_id for invitation in invitations}
    friends, opponents = _friends_and_opponents(user) if has_room else ([], [])
    invitable = friends[:FRIENDS_TO_INVITE] + opponents
    return {
        "invitations": invitations,
        "is_host": is_host,
        "has_room": has_room,
        "invitable": [one for one in invitable if one.player.pk not in listed],
        "has_more_friends": len(friends) > FRIENDS_TO_INVITE,
        "refresh_after": seconds_to_refresh(min(ends)) if ends else None,
    }


@register.simple_tag(takes_context=True)
def room_invitations(context: Context, room: Room, people: Sequence[Person]) -> dict[str, Any]:
    """Return the room's open invitations, and the friends whom its host can still invite."""
    here = {one.member.user_id for one in people if one.state not in ABSENT}
    sent = room.invitations.filter(expires_at__gt=timezone.now()).exclude(answer="accepted")
    sent = sent.select_related("recipient").order_by("pk")
    invitations = [one for one in sent if one.keeps_a_seat or one.recipient_id not in here]
    removed = room.members.filter(status=Member.Status.REMOVED).values_list("user", flat=True)
    listed = {*here, *removed, *(invitation.recipient_id for invitation in invitations)}
    friends = selectors.friends_of(signed_in(context["request"]))
    invitable = [friend for friend in friends if friend.player.pk not in listed]
    ends = [invitation.expires_at for invitation in invitations]
    return {
        "invitations": invitations,
        "friend_ids": {friend.player.pk for friend in friends},
        "invitable": invitable[:FRIENDS_TO_INVITE],
        "has_more_friends": len(invitable) > FRIENDS_TO_INVITE,
        "refresh_after": seconds_to_refresh(min(ends)) if ends else None,
    }


@register.filter
def other_users(people: Sequence[Person], own: Member) -> list[Person]:
    return [
        one for one in people if one.member.user_id and one.member.is_inside and one.member != own
    ]


@register.filter
def terms_key(line: Notification) -> str:
    return Invited.terms(line).key


@register.simple_tag
def slow_clocks() -> list[TimeControl]:
    return [TimeControl(seconds) for seconds in SLOW_CLOCKS]


def _friends_and_opponents(user: User) -> tuple[list[Friend], list[Friend]]:
    friends = selectors.friends_of(user)
    known = {friend.player for friend in friends}
    recent = selectors.recent_opponents(user, OPPONENTS_TO_INVITE)
    opponents = [Friend(player, "") for player in recent if player not in known]
    return friends, opponents
