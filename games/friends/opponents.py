"""Whom a player has played."""

from collections.abc import Collection
from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.models import User
from games.models import Match, Seat

RECENT = timedelta(days=7)
LATEST_MATCHES = 50  # A list of opponents looks no further back, so its cost never grows.


def ever_played(user: User, others: Collection[int]) -> set[int]:
    """Those of these user ids who have been dealt into a match with the user."""
    return set(_seats_opposite(user, others).exclude(match__started_at=None))


def recently_played(user: User, others: Collection[int]) -> set[int]:
    return set(_seats_opposite(user, others).filter(_is_recent()))


def latest(user: User) -> QuerySet[Seat]:
    """The seats of the user's recent opponents, the latest first."""
    matches = user.seats.order_by("-pk").values("match")[:LATEST_MATCHES]
    seats = Seat.objects.filter(_is_recent(), match__in=matches, user__is_active=True)
    return seats.exclude(user=user).order_by("-match_id", "index")


def _seats_opposite(user: User, others: Collection[int]) -> QuerySet[Seat, int]:
    seats = Seat.objects.filter(user__in=others, match__seats__user=user)
    return seats.order_by().values_list("user", flat=True).distinct()


def _is_recent() -> Q:
    ended = Q(match__state=Match.State.FINISHED, match__ended_at__gt=timezone.now() - RECENT)
    return ended | Q(match__state=Match.State.PLAYING)
