from typing import Any

from django import forms

from accounts.forms import GuestNameForm
from accounts.models import User
from games.models import CLOCKS, DEFAULT_CLOCK, SLOW_CLOCKS
from games.table.forms import SIZES, RulesetForm
from khouki_site.common.fields import NumberChoiceField


class TableForm(GuestNameForm, RulesetForm):
    """The settings for a new table: its ruleset, seats, turn clock and whether it is public."""

    size = NumberChoiceField(choices=SIZES, initial=2)
    public = forms.BooleanField(required=False)
    clock = NumberChoiceField(
        choices=[(seconds, seconds) for seconds in CLOCKS + SLOW_CLOCKS],
        required=False,
        initial=DEFAULT_CLOCK,
    )

    def __init__(self, data: Any, *, host: User | None) -> None:
        super().__init__(data, label_suffix="")
        if host and host.own_name:
            del self.fields["name"]

    def clean_clock(self) -> int:
        return self.cleaned_data["clock"] or DEFAULT_CLOCK
