"""Form fields that accept Persian keyboard input, and check its length before parsing it."""

import re
from datetime import date, time, timedelta
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.utils.translation import gettext_lazy as _

from khouki_site.common import zones
from khouki_site.common.dates import show_date
from khouki_site.common.persian import ascii_digits, local_digits, plain, tidy
from khouki_site.common.searches import LONGEST_PASTE, sought_name
from khouki_site.common.typed_dates import parse_date
from khouki_site.common.typed_text import as_typed, longest_input

LARGEST_ID = 2**63 - 1


class BoundedField(forms.Field):
    """The base of every field that normalises its input, which is slow for a long text.

    Django normalises first and checks `max_length` last, so this refuses a long input beforehand.
    """

    max_length: int | None = None
    default_error_messages = {"too_long": _("This is too long. The limit is %(most)s characters.")}

    def clean(self, value: Any) -> Any:
        if len(str(value or "")) > max(longest_input(self.max_length or 0), LONGEST_PASTE):
            params = {"most": local_digits(self.max_length or LONGEST_PASTE)}
            raise forms.ValidationError(self.error_messages["too_long"], "too_long", params)
        return super().clean(value)


class LineField(BoundedField, forms.CharField):
    """A single-line text field. Input made only of invisible characters counts as empty."""

    def to_python(self, value: Any) -> str:
        return as_typed(str(value or ""))


class ParagraphsField(BoundedField, forms.CharField):
    """Like `LineField`, but keeps the line breaks. Empty lines are dropped."""

    def to_python(self, value: Any) -> str:
        return "\n".join(filter(None, map(as_typed, str(value or "").splitlines())))


class SoughtNameField(BoundedField, forms.CharField):
    """The name of a player to look up: typed, written as @name, or pasted as a profile's link."""

    def to_python(self, value: Any) -> str:
        return sought_name(str(value or ""))

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        # `max_length` applies to the name, but the input must also fit a pasted profile URL.
        return super().widget_attrs(widget) | {"maxlength": LONGEST_PASTE}


class NumberField(BoundedField, forms.IntegerField):
    """A non-negative integer field, limited to 64 bits so that the database can store it."""

    default_validators = [MinValueValidator(0), MaxValueValidator(LARGEST_ID)]
    # type="number" would drop Persian digits.
    widget = forms.TextInput(attrs={"inputmode": "numeric"})

    def to_python(self, value: Any) -> int | None:
        return super().to_python(_typed_number(value))


class NumberChoiceField(BoundedField, forms.TypedChoiceField):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(coerce=int, empty_value=None, **kwargs)

    def to_python(self, value: Any) -> Any:
        return super().to_python(_typed_number(value))


class JalaliDateField(BoundedField):
    """A date in the Jalali (Persian) or Gregorian calendar.

    A date typed with no year means the most recent such day, or the next one if `ahead` is set.
    """

    widget = forms.TextInput(attrs={"dir": "auto", "maxlength": LONGEST_PASTE})
    default_error_messages = {"invalid": _("There is no such date. Write it like %(example)s.")}

    def __init__(self, *, ahead: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.ahead = ahead
        # If a form sets this, a date typed with no year means the first such day from this one on.
        self.earliest: date | None = None

    @property
    def example(self) -> str:
        return show_date(zones.today() + timedelta(days=1 if self.ahead else 0))

    def to_python(self, value: Any) -> date | None:
        if not (text := tidy(str(value or ""))):
            return None
        try:
            return parse_date(text, earliest=zones.today() if self.ahead else self.earliest)
        except ValueError:
            params = {"example": self.example}
            raise forms.ValidationError(self.error_messages["invalid"], "invalid", params) from None

    def prepare_value(self, value: Any) -> Any:
        """Show the date in full, so that the user sees how it was understood."""
        try:
            return show_date(day) if (day := self.clean(value)) else value
        except forms.ValidationError:
            return value


class TimeOfDayField(BoundedField):
    """A 24-hour time field. Minutes are optional, and any punctuation may separate them."""

    widget = forms.TextInput(attrs={"dir": "ltr", "maxlength": 20})
    default_error_messages = {"invalid": _("There is no such time. Write it like 20:30.")}

    def to_python(self, value: Any) -> time | None:
        if not (text := _typed_number(value).strip()):
            return None
        if not (found := re.fullmatch(r"([01]?\d|2[0-3])(?:\W*([0-5]\d))?", text)):
            raise forms.ValidationError(self.error_messages["invalid"], code="invalid")
        return time(int(found[1]), int(found[2] or 0))


def _typed_number(value: object) -> str:
    return "" if value is None else ascii_digits(plain(str(value)))
