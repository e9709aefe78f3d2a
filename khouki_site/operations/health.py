"""Whether the parts that the site stands on are working, asked afresh each time."""

from datetime import timedelta

from django.conf import settings
from django.db import Error as DatabaseError
from django.utils import timezone

from games.models import Pulse
from khouki_site.common import limits

PULSE_LOST_AFTER = timedelta(seconds=10)


def parts() -> dict[str, bool]:
    """Redis is left out where there is none."""
    working = {"database": True, "timekeeper": False}
    try:
        # The pulse is a write each second, so a full disk shows here too.
        fresh = Pulse.objects.filter(at__gt=timezone.now() - PULSE_LOST_AFTER)
        working["timekeeper"] = fresh.exists()
    except DatabaseError:
        working["database"] = False
    if settings.REDIS_URL:
        working["redis"] = limits.shared_cache_works()
    return working
