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


def test_the_fifth_month_has_two_spellings():
    assert parse_date("۴ امرداد ۱۴۰۵") == parse_date("۴ مرداد ۱۴۰۵") == date(2026, 7, 26)


@pytest.mark.parametrize(
    "typed",
    [
        "01/02/2026",
        "۴ دی",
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
