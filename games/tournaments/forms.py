import re
from datetime import datetime, timedelta
from typing import Any, cast

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.forms import ensure_friendly
from games.models import CLOCKS, DEFAULT_CLOCK, TimeControl
from games.rules import CLASSIC
from games.table.forms import SIZES, RulesetForm
from games.tournaments.models import DEFAULT_ROUNDS, DEFAULT_SIZE, LONGEST_NAME, MOST_ROUNDS
from games.tournaments.spoken_codes import DIGITS
from khouki_site.common import zones
from khouki_site.common.fields import (
    JalaliDateField,
    LineField,
    NumberChoiceField,
    NumberField,
    TimeOfDayField,
)
from khouki_site.common.persian import fold_words, local_digits
from khouki_site.common.searches import LONGEST_PASTE, linked

DEFAULTS = {"size": DEFAULT_SIZE, "rounds": DEFAULT_ROUNDS, "clock": DEFAULT_CLOCK}
FURTHEST_AHEAD = timedelta(days=366)
# Eight digits in two groups of four. The lookahead also finds candidates that overlap.
SHOWN_CODE = re.compile(r"(?<!\d)(?=([1-9]\d{3})[ -]*(\d{4})(?!\d))")


class TournamentNameField(LineField):
    def __init__(self, **kwargs: Any) -> None:
        widget = forms.TextInput({"dir": "auto"})
        super().__init__(label=_("Its name"), max_length=LONGEST_NAME, widget=widget, **kwargs)

    def clean(self, value: Any) -> str:
        if name := super().clean(value):
            ensure_friendly(name)
        return str(name)


class TermsForm(RulesetForm):
    """A tournament's name and settings. A setting that is left blank gets its default."""

    name = TournamentNameField()
    size = NumberChoiceField(label=_("Players at a table"), choices=SIZES, required=False)
    rounds = NumberChoiceField(
        label=_("Rounds"),
        choices=lambda: [(count, local_digits(count)) for count in range(1, MOST_ROUNDS + 1)],
        required=False,
    )
    clock = NumberChoiceField(
        label=_("Time for each move"),
        choices=[(seconds, TimeControl(seconds)) for seconds in CLOCKS],
        required=False,
    )

    def __init__(self, data: Any) -> None:
        super().__init__(data, initial=DEFAULTS, label_suffix="")

    def clean(self) -> dict[str, Any]:
        chosen = super().clean()
        terms = {term: chosen.get(term) or usual for term, usual in DEFAULTS.items()}
        return chosen | terms | {"ruleset": chosen.get("ruleset", CLASSIC).name}


class TournamentForm(TermsForm):
    manual = forms.BooleanField(label=_("I will start each round myself"), required=False)


class ScheduleForm(TermsForm):
    day = JalaliDateField(label=_("Day"), ahead=True)
    time = TimeOfDayField(label=_("Time of day"), help_text=_("Such as 20:30"))
    weekly = forms.BooleanField(
        label=_("every week"),
        help_text=_("When one starts, next week's is put up. End that one to stop the series."),
        required=False,
    )

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        day = cast("JalaliDateField", self.fields["day"])
        day.help_text = _("Such as %(example)s") % {"example": day.example}

    def clean(self) -> dict[str, Any]:
        chosen = super().clean()
        day, time = chosen.pop("day", None), chosen.pop("time", None)
        if day and time is not None:
            chosen["starts_at"] = datetime.combine(day, time, zones.of_reader())
            if not timezone.now() < chosen["starts_at"] < timezone.now() + FURTHEST_AHEAD:
                raise forms.ValidationError(_("Choose a time within the coming year."))
        return chosen


class ActionForm(forms.Form):
    """An organiser's button press. `number` is the intended round, to detect stale pages."""

    number = NumberField(required=False)
    on = forms.BooleanField(required=False)


class ClaimForm(forms.Form):
    entry = NumberField(min_value=1)


class SpokenCodeForm(forms.Form):
    code = LineField(
        label=_("The code or the link"),
        max_length=LONGEST_PASTE,
        widget=forms.TextInput(
            {"inputmode": "numeric", "autocomplete": "off", "dir": "ltr", "autofocus": True}
        ),
    )

    def clean_code(self) -> str:
        """Extract the code from pasted text: from a link if it has one, or else eight digits."""
        text = " ".join(fold_words(self.cleaned_data["code"]))
        if code := linked(text).get("code"):
            return code
        if len(digits := "".join(filter(str.isdecimal, text))) == DIGITS:
            return digits
        found = set(map("".join, SHOWN_CODE.findall(text)))
        if len(found) > 1:
            raise forms.ValidationError(
                _("Which of these numbers is the code? Leave only that one.")
            )
        if not found:
            raise forms.ValidationError(_("A code has eight digits."), code="length")
        return found.pop()
