"""Parses dates in the formats that people type and that the site displays."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import cache
from itertools import product

from django.utils import timezone, translation
from django.utils.dates import MONTHS
from persiantools.jdatetime import JalaliDate

from khouki_site.common import zones
from khouki_site.common.persian import fold_loosely, fold_words, tidy

_FIRST_GREGORIAN_YEAR = 1700

_DAY, _MONTH, _YEAR = r"(?P<day>\d\d?)", r"(?P<month>\d\d?)", r"(?P<year>\d{4})"
_MONTH_NAME, _GAP = r"(?P<month>[^\W\d]+?(?: [^\W\d]+?)??)(?: ?ماه)?", r" ?[-/.،,٫ ] ?"
_ORDINAL_ENDING = re.compile(r"(?<=\d)(?:st|nd|rd|th| ?ام)\b")
_FORMS = [
    re.compile(rf"(?<![\d:]){form}(?![\d:])")
    for form in (
        rf"{_YEAR}{_GAP}{_MONTH}{_GAP}{_DAY}",
        rf"^{_YEAR}(?P<month>\d\d)(?P<day>\d\d)$",
        # Day/month/year only with a Jalali (Iranian) year: the Gregorian 01/02/2026 is ambiguous.
        rf"{_DAY}{_GAP}{_MONTH}{_GAP}(?P<year>1[34]\d\d)",
        rf"{_DAY}(?:{_GAP})?{_MONTH_NAME}(?:{_GAP})?{_YEAR}",
        rf"\b(?P<month>[a-z]+)\.? {_DAY},? {_YEAR}",
    )
]
# Reject a day and month followed by a number (other than a time): it may be a mistyped year.
_END = r"\b(?!\W*\d+(?![\d:]))"
_FORMS_WITH_NO_YEAR = [
    re.compile(rf"(?<![\w:]){_DAY}(?:{_GAP})?{_MONTH_NAME}{_END}"),
    re.compile(rf"\b(?P<month>[a-z]+)\.? {_DAY}{_END}"),
]
_DAYS_FROM_TODAY = {"دیروز": -1, "yesterday": -1, "امروز": 0, "today": 0, "فردا": 1, "tomorrow": 1}


def parse_date(text: str, *, earliest: date | None = None) -> date:
    """Return the single date in the text, ignoring any weekday, time or other words.

    The year decides between Jalali and Gregorian. A day and a month's name alone mean the first
    such day from `earliest` on, or by default the last one up to today.
    Raises ValueError unless there is one valid date.
    """
    folded = _ORDINAL_ENDING.sub("", " ".join(fold_words(text))).replace("امرداد", "مرداد")
    if folded in _DAYS_FROM_TODAY:
        return zones.today() + timedelta(days=_DAYS_FROM_TODAY[folded])
    with suppress(ValueError, OverflowError):  # Accept an ISO time pasted from a data export.
        moment = datetime.fromisoformat(tidy(text).strip('",'))
        if moment.tzinfo and _FIRST_GREGORIAN_YEAR <= moment.year < 2200:
            return timezone.localdate(moment, zones.of_reader())
    days = {_day(**found.groupdict()) for form in _FORMS for found in form.finditer(folded)}
    days = days or set(_days_with_no_year(folded, earliest))
    if len(days) != 1:
        raise ValueError("This is not one date.")
    return days.pop()


def _days_with_no_year(folded: str, earliest: date | None) -> Iterator[date]:
    start, step = (earliest, 1) if earliest else (zones.today(), -1)
    for form, gregorian in product(_FORMS_WITH_NO_YEAR, (False, True)):
        for found in form.finditer(folded):
            if fold_loosely(found["month"]) in _months(gregorian):
                year = start.year if gregorian else JalaliDate(start).year
                day = _day(str(year), **found.groupdict())
                is_on_the_wrong_side = (day - start).days * step < 0
                yield _day(str(year + step), **found.groupdict()) if is_on_the_wrong_side else day


def _day(year: str, month: str, day: str) -> date:
    if not 1300 <= int(year) < 2200:
        raise ValueError("The year is out of range.")
    gregorian = int(year) >= _FIRST_GREGORIAN_YEAR
    number = int(month) if month.isdecimal() else _months(gregorian).get(fold_loosely(month), 0)
    if gregorian:
        return date(int(year), number, int(day))
    converted: date = JalaliDate(int(year), number, int(day)).to_gregorian()
    return converted


@cache
def _months(gregorian: bool) -> dict[str, int]:
    numbers: dict[str, int] = {}
    for month in range(1, 13):
        if gregorian:
            with translation.override("en"):
                english = str(MONTHS[month])
            with translation.override("fa"):
                names = [english, english[:3], english[:4], str(MONTHS[month])]
        else:
            names = [JalaliDate(1400, month, 1, locale=at).strftime("%B") for at in ("fa", "en")]
        numbers |= dict.fromkeys(map(fold_loosely, names), month)
    return numbers
