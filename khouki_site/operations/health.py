"""Health checks for the database, the timekeeper and Redis."""

from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.db import Error as DatabaseError
from django.utils import timezone

from games.matches.clocks import CLOCK_SKEW
from games.models import Pulse
from khouki_site.common import shared_cache

PULSE_LOST_AFTER = timedelta(seconds=10)

_redis_worked = True  # `serve` does not start without it.


def parts() -> dict[str, bool]:
    """Whether each part is working. Redis is listed only if it is configured."""
    global _redis_worked
    if settings.REDIS_URL:  # First, because the database may never answer.
        _redis_worked = shared_cache.works()
    working = parts_without_the_database()
    with suppress(DatabaseError):
        # The timekeeper writes the pulse every second, so this also detects a full disk.
        now = timezone.now()
        fresh = Pulse.objects.filter(at__range=(now - PULSE_LOST_AFTER, now + CLOCK_SKEW))
        working |= {"database": True, "timekeeper": fresh.exists()}
    return working


def parts_without_the_database() -> dict[str, bool]:
    """It asks nobody, so the event loop can call it. Redis is as it was at the last check."""
    redis = {"redis": _redis_worked} if settings.REDIS_URL else {}
    return {"database": False, "timekeeper": False, **redis}
