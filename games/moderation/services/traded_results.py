"""Finds pairs of players who seem to trade rated wins, and lists them for a moderator to judge."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from accounts.models import User
from games.models import Match, Seat
from games.moderation.models import Clearance
from games.moderation.services.pairs import Pair
from games.ratings import annulled

LOOKS_BACK = timedelta(days=30)
FEWEST_GIFTS = 3  # A pair is suspect after this many forfeits ("gifts") by resigning or timeout.
FEWEST_WINS = 8  # Between equal players, an 8-0 record happens by chance only once in 128.
MOST_LISTED = 10
GIVING_UP = (Seat.Departure.RESIGNED, Seat.Departure.CLOCK)


@dataclass(frozen=True)
class Suspicion:
    pair: Pair
    meetings: int
    gifts: int
    wins: int  # The wins of whichever player has more.


def for_desk(staff: User) -> list[Suspicion]:
    """Suspicious pairs, ordered by number of forfeits, except pairs that include `staff`."""
    recent = Match.objects.ended_since(timezone.now() - LOOKS_BACK).filter(rated=True)
    rows = _suspicious(recent).exclude(user=staff).exclude(other=staff.pk)
    rows = rows.order_by("-gifts", "-meetings", "user", "other")[:MOST_LISTED]
    users = User.objects.in_bulk({row[side] for row in rows for side in ("user", "other")})
    return [
        Suspicion(
            Pair(users[row["user"]], users[row["other"]]),
            meetings=row["meetings"],
            gifts=row["gifts"],
            wins=max(row["wins"], row["losses"]),
        )
        for row in rows
    ]


def looks_traded(pair: Pair) -> bool:
    recent = pair.meetings().filter(ended_at__gte=timezone.now() - LOOKS_BACK)
    return _suspicious(recent).filter(user=pair.one, other=pair.other.pk).exists()


def _suspicious(matches: QuerySet[Match]) -> QuerySet[Any]:
    """Find pairs where at least half the matches were forfeited, or one player won 90% or more."""
    standing = matches.filter(~annulled("pk")).values("pk")
    meetings = Seat.objects.filter(match__in=standing, place__isnull=False).annotate(
        other=F("match__seats__user"),
        other_place=F("match__seats__place"),
        other_departure=F("match__seats__departure"),
    )
    cleared = Clearance.objects.filter(
        one=OuterRef("user"), other=OuterRef("other"), at__gte=OuterRef("match__ended_at")
    )
    won, lost = Q(place=1, other_place__gt=1), Q(place__gt=1, other_place=1)
    gift = won & Q(other_departure__in=GIVING_UP) | lost & Q(departure__in=GIVING_UP)
    pairs = meetings.filter(~Exists(cleared), other__gt=F("user")).values("user", "other")
    return pairs.annotate(
        meetings=Count("pk"),
        gifts=Count("pk", filter=gift),
        wins=Count("pk", filter=won),
        losses=Count("pk", filter=lost),
    ).filter(
        Q(gifts__gte=FEWEST_GIFTS, meetings__lte=F("gifts") * 2)
        | Q(wins__gte=FEWEST_WINS, meetings__lte=F("wins") * 10 / 9)
        | Q(losses__gte=FEWEST_WINS, meetings__lte=F("losses") * 10 / 9)
    )
