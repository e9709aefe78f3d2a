from datetime import datetime, timedelta

from django.http import HttpRequest
from django.utils import timezone
from django_htmx.middleware import HtmxDetails

LONGEST_TIMER = timedelta(days=1)  # Browser timers overflow at about 24 days.


class HtmxRequest(HttpRequest):
    """A type annotation for a request that has passed through django-htmx's middleware."""

    htmx: HtmxDetails


def seconds_to_refresh(moment: datetime) -> int:
    """Return the interval for an htmx `every` trigger that should fire just after `moment`."""
    return int(min(moment - timezone.now(), LONGEST_TIMER).total_seconds()) + 2
