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
    global _redis_worked
    # Check Redis first, so that /healthz has a fresh result for it even if the database hangs.
    if settings.REDIS_URL:
        _redis_worked = shared_cache.works()
    working = parts_without_the_database()
    with suppress(DatabaseError):
        # The timekeeper writes Pulse.at every second, unless it has died or the disk is full.
        now = timezone.now()
        fresh = Pulse.objects.filter(at__range=(now - PULSE_LOST_AFTER, now + CLOCK_SKEW))
        working |= {"database": True, "timekeeper": fresh.exists()}
    return working


def parts_without_the_database() -> dict[str, bool]:
    """Report the database as down, and Redis as at its last check. No I/O, so it cannot block."""
    redis = {"redis": _redis_worked} if settings.REDIS_URL else {}
    return {"database": False, "timekeeper": False, **redis}
