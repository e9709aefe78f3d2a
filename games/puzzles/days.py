"""Dates and streaks of daily puzzles. Days follow the site's time zone, not the player's."""

from collections.abc import Collection
from datetime import date, timedelta

from django.utils import timezone

from games.bots.puzzles import FIRST_DAY

DAY = timedelta(days=1)
# Yesterday's puzzle still counts towards a streak for this long after midnight.
GRACE = timedelta(minutes=30)


def today() -> date:
    return timezone.localdate()


def oldest_in_time() -> date:
    """The earliest day whose puzzle counts for a streak: today, or yesterday during GRACE."""
    return timezone.localdate(timezone.now() - GRACE)


def first() -> date:
    """The first day with a puzzle. Puzzles cycle, so an earlier day would show a future one."""
    return min(FIRST_DAY, oldest_in_time())


def streak(answered: Collection[date]) -> int:
    """The current streak in days. A day whose puzzle can still be answered does not break it."""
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
