"""Which days' puzzles are open. A day is the site's, so everyone has the same puzzle at once."""

from collections.abc import Collection
from datetime import date, timedelta

from django.utils import timezone

from games.bots.puzzles import FIRST_DAY

DAY = timedelta(days=1)
# Someone who opens a puzzle just before midnight keeps their streak by answering within this.
GRACE = timedelta(minutes=30)


def today() -> date:
    return timezone.localdate()


def oldest_in_time() -> date:
    """The earliest day whose puzzle still counts for a streak: today, or just now yesterday."""
    return timezone.localdate(timezone.now() - GRACE)


def first() -> date:
    """The set repeats, so a day before its first would show a puzzle that is still to come."""
    return min(FIRST_DAY, oldest_in_time())


def streak(answered: Collection[date]) -> int:
    """The run of days that ends now. A day whose puzzle can still be answered does not break it."""
    ends = (today(), oldest_in_time(), oldest_in_time() - DAY)
    return next((_run_until(day, answered) for day in ends if day in answered), 0)


def longest_streak(answered: Collection[date]) -> int:
    ends = (day for day in answered if day + DAY not in answered)
    return max((_run_until(day, answered) for day in ends), default=0)


def _run_until(last: date, answered: Collection[date]) -> int:
    length = 0
    while last - length * DAY in answered:
        length += 1
    return length
