"""Queries for a user's friends and opponents. None of them runs a query per player."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Literal

from django.db.models import Exists, Max, OuterRef

from accounts import blocks
from accounts.models import User
from games.friends import opponents
from games.friends.models import FriendRequest, Privacy
from games.models import Match, Presence, Seat
from khouki_site.common.persian import alphabetical

Status = Literal["online", "playing", ""]
STATUS_ORDER: list[Status] = ["online", "playing", ""]


@dataclass(frozen=True)
class Friend:
    player: User
    status: Status


@dataclass(frozen=True)
class Tie:
    """The user's relationship to another player. It never reveals that the user is blocked."""

    player: User
    state: Literal["friend", "to_answer", "sent", "may_ask", ""]
    may_invite: bool


def are_friends(user: User, other: User) -> bool:
    return user.friendships.filter(friend=other).exists()


def friends_of(user: User) -> list[Friend]:
    """Return the user's friends: online first, then playing, then offline, each group by name."""
    rows = user.friendships.exclude(friend__in=blocks.avoided_by(user))
    players = list(User.objects.filter(pk__in=rows.values("friend")))
    statuses = _statuses([player.pk for player in players])
    friends = [Friend(player, statuses.get(player.pk, "")) for player in players]
    return sorted(
        friends, key=lambda one: (STATUS_ORDER.index(one.status), alphabetical(one.player.name))
    )


def recent_opponents(user: User, most: int) -> list[User]:
    """List the latest opponents, even those who block the user: omitting them would reveal it."""
    players = User.objects.filter(seats__in=opponents.latest(user))
    players = blocks.without_blocked(players, by=user)
    return list(players.alias(last=Max("seats")).order_by("-last")[:most])


def may_be_invited(user: User) -> bool:
    return (
        user.friendships.values("pk").union(opponents.latest(user).values("pk"), all=True).exists()
    )


def ties(user: User, players: Iterable[User]) -> list[Tie]:
    """Return a `Tie` for each player, except the user, deleted accounts and players they block."""
    others = [player for player in players if player != user and player.is_active]
    if not others:
        return []
    ids = {player.pk for player in others} - blocks.blocked_by(user)
    requests = FriendRequest.objects
    friends = set(user.friendships.filter(friend__in=ids).values_list("friend", flat=True))
    asking = set(requests.to_answer().filter(recipient=user).values_list("sender", flat=True))
    asked = set(requests.shown_as_sent().filter(sender=user).values_list("recipient", flat=True))
    privacies = Privacy.objects.in_bulk(ids)
    played = opponents.played(user, ids)

    def tie(player: User) -> Tie:
        may_invite = player.pk in friends or played.get(player.pk, False)
        if player.pk in friends:
            return Tie(player, "friend", may_invite)
        if player.pk in asking:
            return Tie(player, "to_answer", may_invite)
        if player.pk in asked:
            return Tie(player, "sent", may_invite)
        privacy = privacies.get(player.pk, Privacy())
        may_ask = privacy.takes_requests(from_opponent=player.pk in played)
        return Tie(player, "may_ask" if may_ask else "", may_invite)

    return [tie(player) for player in others if player.pk in ids]


def _statuses(user_ids: Collection[int]) -> dict[int, Status]:
    hidden = Privacy.objects.filter(user=OuterRef("user"), shows_presence=False)
    in_play = Seat.objects.filter(
        match=OuterRef("match"),
        user=OuterRef("user"),
        left_at=None,
        match__state=Match.State.PLAYING,
    )
    pages = Presence.objects.filter(~Exists(hidden), user__in=user_ids)
    rows = pages.annotate(plays=Exists(in_play)).order_by("plays").values_list("user", "plays")
    return {user_id: "playing" if plays else "online" for user_id, plays in rows}
