"""Health checks for the database, the timekeeper and Redis."""

from datetime import timedelta

from django.conf import settings
from django.db import Error as DatabaseError
from django.utils import timezone

from games.matches.clocks import CLOCK_SKEW
from games.models import Pulse
from khouki_site.common import shared_cache

PULSE_LOST_AFTER = timedelta(seconds=10)


def parts() -> dict[str, bool]:
    """Whether each part is working. Redis is listed only if it is configured."""
    working = {"database": True, "timekeeper": False}
    try:
        # The timekeeper writes the pulse every second, so this also detects a full disk.
        now = timezone.now()
        fresh = Pulse.objects.filter(at__range=(now - PULSE_LOST_AFTER, now + CLOCK_SKEW))
        working["timekeeper"] = fresh.exists()
    except DatabaseError:
        working["database"] = False
    if settings.REDIS_URL:
        working["redis"] = shared_cache.works()
    return working
