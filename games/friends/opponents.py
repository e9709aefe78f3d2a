from collections.abc import Collection
from datetime import timedelta

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from accounts.models import User
from games.models import Seat

RECENT = timedelta(days=7)
LATEST_MATCHES = 50  # Only this many matches are searched for opponents, to bound the query's cost.


def played(user: User, others: Collection[int]) -> dict[int, bool]:
    """Map each id in `others` who has played with the user to whether they did so recently."""
    seats = Seat.objects.filter(user__in=others, match__seats__user=user)
    dealt = seats.exclude(match__started_at=None).order_by().values_list("user")
    counts = dealt.annotate(recent=Count("pk", filter=_is_recent()))
    return {user_id: recent > 0 for user_id, recent in counts}


def latest(user: User) -> QuerySet[Seat]:
    matches = user.seats.order_by("-pk").values("match")[:LATEST_MATCHES]
    seats = Seat.objects.filter(_is_recent(), match__in=matches, user__is_active=True)
    return seats.exclude(user=user).order_by()


def _is_recent() -> Q:
    """Select running or recently ended matches. Uses dates, as `state` is slower on SQLite."""
    ended_lately = Q(match__ended_at=None) | Q(match__ended_at__gt=timezone.now() - RECENT)
    return Q(match__started_at__isnull=False) & ended_lately
