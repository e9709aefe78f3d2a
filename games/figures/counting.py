"""Computes each day's totals from the stored matches, once, after the day ends.

A player is active on a day if they start a match or move in a slow match. They count as new on
the day of their first match.
"""

from collections import Counter
from datetime import date, datetime, timedelta

from django.db import transaction
from django.db.models import Count, Exists, Min, OuterRef, Q, QuerySet
from django.utils import timezone

from games.figures.models import Day
from games.models import Match, Seat, StoredMove
from games.models.match import IS_SLOW
from khouki_site.common.dates import saturday_of, site_midnight

DAY = timedelta(days=1)
FURTHEST_BACK = timedelta(weeks=26)  # Limits the backfill on a site with older matches.
SETTLES_IN = timedelta(minutes=5)  # Wait after midnight for the day's last matches to commit.
SLOW = "slow"
COMEBACKS = {"back_after_1": DAY, "back_after_7": 7 * DAY}


def latest_counted() -> date | None:
    return Day.objects.order_by("date").values_list("date", flat=True).last()


def count_next_day() -> bool:
    """Store the totals of the earliest uncounted past day. Return False if there is none."""
    today = timezone.localdate(timezone.now() - SETTLES_IN)
    latest = latest_counted()
    if latest and latest >= today:  # The clock was set back, so drop days counted too early.
        Day.objects.filter(date__gte=today).delete()
        return True
    day = latest + DAY if latest else _first_day(today)
    if day >= today:
        return False
    _count(day)
    return True


def catch_up() -> None:
    while count_next_day():
        pass


def _first_day(today: date) -> date:
    first = Match.objects.aggregate(at=Min("started_at"))["at"]
    return max(timezone.localdate(first), today - FURTHEST_BACK) if first else today


def _count(day: date) -> None:
    """Store the day's totals. Concurrent calls are safe, because they write the same values."""
    start, end = site_midnight(day), site_midnight(day + DAY)
    new, returning = _players(start, end)
    totals = {
        "new_players": len(new),
        "returning_players": len(returning),
        "returning_this_week": len(_players(site_midnight(saturday_of(day)), end)[1]),
        "dealt": _dealt_by_kind(start, end),
        **_endings(start, end),
    }
    back = {field: len(returning & _new_on(day - gap)) for field, gap in COMEBACKS.items()}
    with transaction.atomic():
        Day.objects.update_or_create(date=day, defaults=totals)
        for field, gap in COMEBACKS.items():
            Day.objects.filter(date=day - gap).update(**{field: back[field]})


def _players(start: datetime, end: datetime) -> tuple[set[int], set[int]]:
    """Return the user ids of the period's new players and of its returning players."""
    new, returning = _dealt_in(start, end)
    moves = StoredMove.objects.filter(
        match=OuterRef("match"), seat=OuterRef("index"), by="", at__gte=start, at__lt=end
    )
    slow = Match.objects.filter(IS_SLOW, changed_at__gte=start)
    moved = _people().filter(Exists(moves), match__in=slow).values_list("user", flat=True)
    return new, (returning | set(moved)) - new


def _dealt_in(start: datetime, end: datetime) -> tuple[set[int], set[int]]:
    earlier = _people().filter(user=OuterRef("user"), match__started_at__lt=start)
    seats = _people().filter(match__in=_dealt(start, end))
    rows = seats.values_list("user", Exists(earlier)).distinct()
    return {pk for pk, before in rows if not before}, {pk for pk, before in rows if before}


def _new_on(day: date) -> set[int]:
    return _dealt_in(site_midnight(day), site_midnight(day + DAY))[0]


def _dealt_by_kind(start: datetime, end: datetime) -> dict[str, int]:
    matches = _dealt(start, end).filter(_has(_people()))
    kinds = Counter(dict(matches.exclude(IS_SLOW).values_list("origin").annotate(Count("pk"))))
    kinds[SLOW] = matches.filter(IS_SLOW).count()
    return dict(+kinds)


def _endings(start: datetime, end: datetime) -> dict[str, int]:
    """Count matches by how they ended. One with any resignation counts only as "resigned"."""
    ended = Match.objects.ended_since(start).filter(_has(_people()), ended_at__lt=end)
    ended = ended.exclude(end_reason=Match.EndReason.RESTORED)
    resigned = _has(Seat.objects.filter(departure=Seat.Departure.RESIGNED))
    deserted = _has(_people().exclude(departure="")) | Q(end_reason=Match.EndReason.ABANDONED)
    # A match that a moderator ended was not played out, even if no seat records a departure.
    stopped = Q(end_reason=Match.EndReason.MODERATOR)
    others = ended.exclude(resigned)
    return {
        "resigned": ended.filter(resigned).count(),
        "deserted": others.filter(deserted).count(),
        "played_out": others.exclude(deserted | stopped).count(),
    }


def _dealt(start: datetime, end: datetime) -> QuerySet[Match]:
    return Match.objects.filter(started_at__gte=start, started_at__lt=end)


def _people() -> QuerySet[Seat]:
    """The seats of human players, excluding tournament players who never turned up."""
    return Seat.objects.exclude(user=None).exclude(departure=Seat.Departure.NO_SHOW).order_by()


def _has(seats: QuerySet[Seat]) -> Exists:
    return Exists(seats.filter(match=OuterRef("pk")))
