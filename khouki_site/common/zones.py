"""The user's time zone, which js/page.js stores in a cookie.

It is used only to display and parse times. Django's current time zone stays the site's, so that a
site-wide day or week is the same for everyone.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import date, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _

COOKIE = "zone"

_reported: ContextVar[str] = ContextVar("reported_zone", default="")
_known_zones = cache(available_timezones)


@contextmanager
def override(name: str) -> Iterator[None]:
    token = _reported.set(name)
    try:
        yield
    finally:
        _reported.reset(token)


def of_reader() -> tzinfo:
    return ZoneInfo(_reported.get()) if _is_known() else timezone.get_default_timezone()


def labelled(time: str) -> str:
    """Append the site's time zone name to a formatted time, if the user's own zone is unknown."""
    if _is_known():
        return time
    city = settings.TIME_ZONE.rpartition("/")[2].replace("_", " ")
    city = _("Tehran") if city == "Tehran" else city
    return _("%(time)s (%(city)s time)") % {"time": time, "city": city}


def _is_known() -> bool:
    return bool(_reported.get()) and _reported.get() in _known_zones()


def today() -> date:
    """The date where the reader is."""
    return timezone.localdate(timezone=of_reader())
