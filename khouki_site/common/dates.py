"""Formatting of dates and durations. Persian uses the Jalali calendar."""

import math
from datetime import date, datetime, time, timedelta

from django.utils import formats, timezone
from django.utils.translation import get_language, ngettext
from persiantools.jdatetime import JalaliDate

from khouki_site.common import zones
from khouki_site.common.persian import local_digits

_SATURDAY = 5


def show_date(when: date) -> str:
    day = timezone.localdate(when, zones.of_reader()) if isinstance(when, datetime) else when
    if get_language() != "fa":
        return formats.date_format(day, "j M Y")
    jalali = JalaliDate(day, locale="fa")
    return local_digits(f"{jalali.day} {jalali.strftime('%B')} {jalali.year}")


def show_weekday(day: date) -> str:
    """Return the weekday's name. Persian bypasses Django, which misspells Tuesday."""
    if get_language() != "fa":
        return formats.date_format(day, "l")
    return str(JalaliDate(day, locale="fa").strftime("%A"))


def show_moment(when: datetime) -> str:
    comma = "،" if get_language() == "fa" else ","
    return f"{show_date(when)}{comma} {show_time(when)}"


def show_time(when: datetime) -> str:
    return zones.labelled(local_digits(f"{when.astimezone(zones.of_reader()):%H:%M}"))


def start_of(day: date) -> datetime:
    """Return the start of this day in the current user's time zone."""
    return datetime.combine(day, time.min, zones.of_reader())


def site_midnight(day: date) -> datetime:
    """Return the start of this day in the site's time zone, which is the same for all users."""
    return timezone.make_aware(datetime.combine(day, time.min))


def show_wait(wait: timedelta) -> str:
    """A duration in words, rounded up so that waiting this long is always enough."""
    seconds = max(1, math.ceil(wait.total_seconds()))
    if seconds < 60:
        count, words = seconds, ngettext("%(count)s second", "%(count)s seconds", seconds)
    elif (count := math.ceil(seconds / 60)) < 120:
        words = ngettext("%(count)s minute", "%(count)s minutes", count)
    elif (count := math.ceil(seconds / 3600)) < 48:
        words = ngettext("%(count)s hour", "%(count)s hours", count)
    else:
        count = math.ceil(seconds / 86400)
        words = ngettext("%(count)s day", "%(count)s days", count)
    return words % {"count": local_digits(count)}


def week_of(when: datetime) -> date:
    """Return the Saturday that starts the week containing `when`, in the site's time zone."""
    return saturday_of(timezone.localdate(when))


def saturday_of(day: date) -> date:
    return day - timedelta(days=(day.weekday() - _SATURDAY) % 7)


def milliseconds(moment: datetime) -> int:
    """Return the moment as JavaScript counts time."""
    return int(moment.timestamp() * 1000)
