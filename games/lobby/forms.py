from typing import Any

from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts.forms import NameField
from accounts.models import User
from games.bots import Level
from games.models import CLOCKS, DEFAULT_CLOCK, SLOW_CLOCKS, RulesetName
from games.rules import CLASSIC, RULESETS, SEAT_COUNTS, Ruleset
from khouki_site.common.fields import NumberChoiceField, NumberField
from khouki_site.common.persian import local_digits
from khouki_site.common.refusals import Invalid

SIZES = [(size, size) for size in SEAT_COUNTS]


def valid(form: type[forms.Form], request: HttpRequest) -> dict[str, Any]:
    """Return the cleaned data of a form that has no page, or raise its first error as Invalid."""
    bound = form(request.POST)
    for errors in bound.errors.values():
        raise Invalid(str(errors[0]))
    return bound.cleaned_data


def ensure_fits(ruleset: Ruleset, size: int) -> None:
    if size > (most := max(ruleset.seat_counts)):
        facts = {"game": RulesetName(ruleset.name).label, "most": local_digits(most)}
        raise forms.ValidationError(_("“%(game)s” has room for %(most)s players at most.") % facts)


class RulesetField(forms.ChoiceField):
    def __init__(self) -> None:
        super().__init__(choices=RulesetName.choices, required=False)

    def clean(self, value: Any) -> Ruleset:
        return RULESETS[super().clean(value) or CLASSIC.name]


class RulesetForm(forms.Form):
    """A ruleset, which must have room for the form's `size`, if it has one."""

    ruleset = RulesetField()

    def clean(self) -> dict[str, Any]:
        chosen = self.cleaned_data
        ensure_fits(chosen.get("ruleset", CLASSIC), chosen.get("size") or 0)
        return chosen


class GuestNameForm(forms.Form):
    name = NameField(label=_("Your name"))


class TableForm(GuestNameForm, RulesetForm):
    size = NumberChoiceField(choices=SIZES, initial=2)
    public = forms.BooleanField(required=False)
    clock = NumberChoiceField(
        choices=[(seconds, seconds) for seconds in CLOCKS + SLOW_CLOCKS], required=False
    )

    def __init__(self, data: Any, *, host: User | None) -> None:
        super().__init__(data, label_suffix="")
        if host and host.own_name:
            del self.fields["name"]

    def clean_clock(self) -> int | None:
        """Unless one is chosen, a public table has a clock and a private one has none."""
        chosen: int | None = self.cleaned_data["clock"]
        if chosen is None and self.cleaned_data["public"]:
            return DEFAULT_CLOCK
        return chosen


class SizeForm(forms.Form):
    size = NumberChoiceField(choices=SIZES, required=False)


class BotForm(SizeForm, RulesetForm):
    level = forms.ChoiceField(choices=[(level.value, level) for level in Level], required=False)

    def clean_level(self) -> Level:
        return Level(self.cleaned_data["level"] or Level.NORMAL)


class PaceForm(forms.Form):
    fast = forms.BooleanField(required=False)


class MoveNumberForm(forms.Form):
    number = NumberField()


class SeenForm(forms.Form):
    """What the waiting room showed when it was tapped. The pages of release 1.0.0 send none."""

    seats_seen = NumberField(required=False)
    last_seat_id = NumberField(required=False)
    marked = forms.NullBooleanField()
