"""Form fields and forms for a new table's number of seats, ruleset and bot level."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from games.bots import Level
from games.models import RulesetName
from games.rules import CLASSIC, RULESETS, SEAT_COUNTS, Ruleset
from khouki_site.common.fields import NumberChoiceField
from khouki_site.common.persian import local_digits

SIZES = [(size, size) for size in SEAT_COUNTS]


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
    """Chooses a ruleset. If a subclass adds `size`, the ruleset must allow that many players."""

    ruleset = RulesetField()

    def clean(self) -> dict[str, Any]:
        chosen = self.cleaned_data
        ensure_fits(chosen.get("ruleset", CLASSIC), chosen.get("size") or 0)
        return chosen


class SizeForm(forms.Form):
    size = NumberChoiceField(choices=SIZES, required=False)


class BotForm(SizeForm, RulesetForm):
    level = forms.ChoiceField(choices=[(level.value, level) for level in Level], required=False)

    def clean_level(self) -> Level:
        return Level(self.cleaned_data["level"] or Level.NORMAL)
