"""Parsing and formatting of dates and durations. Persian uses the Jalali calendar."""

import math
import re
from datetime import date, datetime, time, timedelta

from django.utils import formats, timezone
from django.utils.translation import get_language, ngettext
from persiantools.jdatetime import JalaliDate

from khouki_site.common import zones
from khouki_site.common.persian import ascii_digits, fold, fold_loosely, local_digits, plain

_SATURDAY = 5
_FIRST_GREGORIAN_YEAR = 1700
_GREGORIAN_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905


def parse_date(text: str) -> date:
    """Parse a date typed in any digits, or copied from a page.

    The year decides whether it is Jalali or Gregorian. Raises ValueError.
    """
    numbers = re.sub(r"\s*[-/.،,٫ ]\s*", "/", ascii_digits(plain(text)))
    if found := re.fullmatch(r"(\d{4})/(\d\d?)/(\d\d?)|(\d{4})(\d\d)(\d\d)", numbers):
        year, month, day = (int(part) for part in found.groups() if part)
    elif found := re.fullmatch(r"(\d\d?)/(\d\d?)/(1[34]\d\d)", numbers):
        day, month, year = map(int, found.groups())  # The order in which a date is spoken.
    elif found := re.fullmatch(r"(\d\d?)([^\W\d]+?)(?:ماه)?(\d{4})", fold(text)):
        day, year = int(found[1]), int(found[3])
        month = _month_named(found[2], year)
    else:
        raise ValueError("This is no date.")
    if not 1300 <= year < 2200:
        raise ValueError("The year is out of range.")
    if year >= _FIRST_GREGORIAN_YEAR:
        return date(year, month, day)
    gregorian: date = JalaliDate(year, month, day).to_gregorian()
    return gregorian


def _month_named(name: str, year: int) -> int:
    """The month's number. Raises ValueError if the year's calendar has no such month."""
    if year >= _FIRST_GREGORIAN_YEAR:
        return _GREGORIAN_MONTHS.index(name[:3]) + 1
    names = [JalaliDate(1400, month, 1, locale="fa").strftime("%B") for month in range(1, 13)]
    return [fold_loosely(known) for known in names].index(fold_loosely(name)) + 1


def show_date(when: date) -> str:
    day = timezone.localdate(when, zones.of_reader()) if isinstance(when, datetime) else when
    if get_language() != "fa":
        return formats.date_format(day, "j M Y")
    jalali = JalaliDate(day, locale="fa")
    return local_digits(f"{jalali.day} {jalali.strftime('%B')} {jalali.year}")


def show_moment(when: datetime) -> str:
    comma = "،" if get_language() == "fa" else ","
    return f"{show_date(when)}{comma} {show_time(when)}"


def show_time(when: datetime) -> str:
    return zones.labelled(local_digits(f"{when.astimezone(zones.of_reader()):%H:%M}"))


def start_of(day: date) -> datetime:
    """When a day that the reader typed begins for them."""
    return datetime.combine(day, time.min, zones.of_reader())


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
    """The Saturday that begins this moment's week, in the site's zone."""
    day = timezone.localdate(when)
    return day - timedelta(days=(day.weekday() - _SATURDAY) % 7)
