"""Health checks for the database, Redis and the timekeeper (the job that runs match clocks)."""

from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.db import Error as DatabaseError
from django.utils import timezone

from games.matches.clocks import CLOCK_SKEW
from games.models import Pulse
from khouki_site.common import shared_cache

PULSE_LOST_AFTER = timedelta(seconds=10)

_redis_worked = True  # True at first, because `serve` checks Redis before starting.


def parts() -> dict[str, bool]:
    """Return whether the database, the timekeeper and Redis (if configured) are each working."""
    global _redis_worked
    if settings.REDIS_URL:  # Check Redis first, because the database check may hang.
        _redis_worked = shared_cache.works()
    working = parts_without_the_database()
    with suppress(DatabaseError):
        # The timekeeper updates the Pulse row every second, so this also detects a full disk.
        now = timezone.now()
        fresh = Pulse.objects.filter(at__range=(now - PULSE_LOST_AFTER, now + CLOCK_SKEW))
        working |= {"database": True, "timekeeper": fresh.exists()}
    return working


def parts_without_the_database() -> dict[str, bool]:
    """Report the database as down and Redis as last seen. It does no I/O, so it cannot block."""
    redis = {"redis": _redis_worked} if settings.REDIS_URL else {}
    return {"database": False, "timekeeper": False, **redis}
