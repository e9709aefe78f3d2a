from typing import Any

from django import forms

from accounts.forms import GuestNameForm
from accounts.models import User
from games.models import CLOCKS, DEFAULT_CLOCK, SLOW_CLOCKS
from games.table.forms import SIZES, RulesetForm
from khouki_site.common.fields import NumberChoiceField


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
        """By default, a public table has a move clock and a private table has none."""
        chosen: int | None = self.cleaned_data["clock"]
        if chosen is None and self.cleaned_data["public"]:
            return DEFAULT_CLOCK
        return chosen
