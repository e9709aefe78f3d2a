from datetime import UTC, date, datetime, timedelta

import pytest
from django.utils import translation

from khouki_site.common.dates import show_date, show_moment
from khouki_site.common.typed_dates import parse_date

NOON = datetime(2026, 12, 25, 9, 56, tzinfo=UTC)


@pytest.mark.parametrize("language", ["fa", "en"])
@pytest.mark.parametrize("show", [show_date, show_moment])
def test_every_day_of_a_year_is_read_as_the_site_prints_it(language, show):
    moments = [NOON + timedelta(days=days) for days in range(366)]
    with translation.override(language):
        assert [parse_date(show(at)) for at in moments] == [at.date() for at in moments]


@pytest.mark.parametrize(
    "typed",
    [
        *("۴ دی ۱۴۰۵، ۱۳:۲۶", "\u2068۴ دی ۱۴۰۵، ۱۳:۲۶\u2069 ·", "۱۳:۲۶ ۴ دی ۱۴۰۵", "۴دی۱۴۰۵"),
        *("جمعه ۴ دی ۱۴۰۵", "عضو از ۴ دی ۱۴۰۵", "۴ دی‌ماه ۱۴۰۵ ساعت ۱۳", "4 Dey 1405", "۱۴۰۵۱۰۰۴"),
        *("25 Dec 2026, 13:26 (Tehran)", "Friday, 25 December 2026.", "Dec 25, 2026", "امروز"),
        *("۲۵ دسامبر ۲۰۲۶", "1405/10/04 13:26", "2026-12-25T13:26", "Today", "25-Dec-2026"),
        *("۴ام دی ۱۴۰۵", "۴\u200cام دی ۱۴۰۵", "25th December 2026", "December 25th, 2026"),
        "2026-12-24T21:00:00.000+00:00",
    ],
)
def test_a_date_is_read_with_whatever_came_along(typed, time_machine):
    time_machine.move_to(NOON)
    assert parse_date(typed) == date(2026, 12, 25)


@pytest.mark.parametrize(
    ("typed", "last", "coming"),
    [
        ("۱۰ دی", date(2025, 12, 31), date(2026, 12, 31)),
        ("پنجشنبه ۱۰ام دی‌ماه، ۲۰:۳۰", date(2025, 12, 31), date(2026, 12, 31)),
        ("۴دی", date(2026, 12, 25), date(2026, 12, 25)),
        ("۱ فروردین", date(2026, 3, 21), date(2027, 3, 21)),
        ("2 Jan", date(2026, 1, 2), date(2027, 1, 2)),
        ("December 3rd", date(2026, 12, 3), date(2027, 12, 3)),
        ("دیروز", date(2026, 12, 24), date(2026, 12, 24)),
        ("Tomorrow", date(2026, 12, 26), date(2026, 12, 26)),
    ],
)
def test_a_date_with_no_year_is_the_last_such_day_or_the_coming_one(
    typed, last, coming, time_machine
):
    time_machine.move_to(NOON)
    assert (parse_date(typed), parse_date(typed, earliest=NOON.date())) == (last, coming)


def test_the_fifth_month_has_two_spellings():
    assert parse_date("۴ امرداد ۱۴۰۵") == parse_date("۴ مرداد ۱۴۰۵") == date(2026, 7, 26)


@pytest.mark.parametrize(
    "typed",
    [
        "01/02/2026",
        *("۳۱ دی", "۴ دی ۰۵", "۴ دی تا ۵ دی", "10/4", "Azar12", "۴ دیگ"),
        "۱۳:۲۶",
        "۳۱ دی ۱۴۰۵",
        "1405/10/045",
        "۴ دی ۱۴۰۵ تا ۵ دی ۱۴۰۵",
        "Pouya1",
    ],
)
def test_what_is_not_exactly_one_date_is_refused(typed):
    with pytest.raises(ValueError):  # noqa: PT011
        parse_date(typed)
