from datetime import datetime, timedelta

from django.http import HttpRequest
from django.utils import timezone
from django_htmx.middleware import HtmxDetails

LONGEST_TIMER = timedelta(days=1)  # Browser timers overflow after 24 days.


class HtmxRequest(HttpRequest):
    """For annotations: a request that has passed django-htmx's middleware."""

    htmx: HtmxDetails


def seconds_to_refresh(moment: datetime) -> int:
    """The period of an `every` trigger that fetches a fragment again just after this moment."""
    return int(min(moment - timezone.now(), LONGEST_TIMER).total_seconds()) + 2
