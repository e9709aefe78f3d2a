from datetime import UTC, date, datetime

import pytest
from django.core.exceptions import ValidationError
from django.utils import translation

from khouki_site.common.dates import show_moment, week_of
from khouki_site.common.fields import JalaliDateField, LineField, NumberField
from khouki_site.common.persian import alphabetical, tidy
from tests.cases import PERSIAN


@pytest.mark.parametrize(("typed", "number"), [*PERSIAN["numbers"], ("\u200f۳0", 30)])
def test_a_number_is_read_in_any_digits(typed, number):
    assert NumberField().clean(typed) == number


@pytest.mark.parametrize(
    ("typed", "day"),
    [
        *PERSIAN["dates"],
        ("١٤٠٥.١٠.٤", "2026-12-25"),
        ("\u200f۴/۱۰/۱۴۰۵", "2026-12-25"),
        ("2026-12-25", "2026-12-25"),
        ("۱۴۰۵/۱۳/۰۱", None),
        ("0000/01/01", None),
        ("یک روزی", None),
        ("۴ دی ۱۴۰۵", "2026-12-25"),
        ("4 دي‌ماه 1405", "2026-12-25"),
        ("۱ ابان ۱۴۰۵", "2026-10-23"),
        ("25 Dec 2026", "2026-12-25"),
        ("۴ دی ۲۰۲۶", None),
        ("4 Dec 1405", None),
    ],
)
def test_a_date_is_read_as_jalali_in_any_digits(typed, day):
    if day:
        assert JalaliDateField().clean(typed) == date.fromisoformat(day)
    else:
        with pytest.raises(ValidationError, match="چنین تاریخی"):
            JalaliDateField().clean(typed)


def test_names_sort_by_the_alphabet():
    assert sorted(sorted(PERSIAN["alphabetical"]), key=alphabetical) == PERSIAN["alphabetical"]


@pytest.mark.parametrize("typed", ["\u200c \u200c", "\u3164", "\u200f\u2060", "\u2800\ufe0f"])
def test_a_field_of_invisible_characters_is_empty(typed):
    assert LineField(required=False).clean(typed) == ""


def test_tidy_text_keeps_its_half_spaces_and_loses_its_direction_marks():
    assert tidy(" \u202eمي\u200c\u200cروم\n\u2069خانه\0 ") == "می\u200cروم خانه"


def test_a_moment_is_shown_in_tehran_time_and_the_readers_calendar():
    late = datetime(2026, 12, 24, 21, 0, tzinfo=UTC)
    assert show_moment(late) == "۴ دی ۱۴۰۵، ۰۰:۳۰ (به وقت تهران)"
    with translation.override("en"):
        assert show_moment(late) == "25 Dec 2026, 00:30 (Tehran time)"


def test_a_week_begins_on_saturday_in_tehran():
    assert week_of(datetime(2026, 12, 25, 20, 29, tzinfo=UTC)) == date(2026, 12, 19)
    assert week_of(datetime(2026, 12, 25, 20, 30, tzinfo=UTC)) == date(2026, 12, 26)
