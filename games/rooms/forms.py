"""Forms for a room's buttons. Some post what the page showed, so a stale tap can be detected."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.forms import NameField, ensure_friendly
from games.chat import contact_details
from games.models import CLOCKS, Member, RulesetName
from games.models.room import LONGEST_NAME, TARGETS
from games.table.forms import BotForm, RulesetForm
from khouki_site.common.fields import LineField, NumberChoiceField, NumberField


def _choices(numbers: tuple[int, ...]) -> list[tuple[int, int]]:
    return [(number, number) for number in numbers]


class OpeningForm(RulesetForm):
    name = NameField(required=False)
    clock = NumberChoiceField(choices=_choices(CLOCKS), required=False)


class TermsForm(forms.Form):
    """Only the posted fields are kept, so changing one setting cannot reset the others."""

    ruleset = forms.ChoiceField(choices=RulesetName.choices)
    clock = NumberChoiceField(choices=_choices(CLOCKS), required=False)
    target = NumberChoiceField(choices=_choices(TARGETS), required=False)

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        self.fields = {name: field for name, field in self.fields.items() if name in data}


class WishForm(forms.Form):
    wish = forms.ChoiceField(choices=Member.Wish.choices, required=False)
    games_seen = NumberField(required=False)


class StartForm(forms.Form):
    only_watches = forms.BooleanField(required=False)
    games_seen = NumberField(required=False)
    seats_seen = NumberField(required=False)


class AddBotForm(BotForm):
    bots_seen = NumberField(required=False)


class SwitchForm(forms.Form):
    on = forms.BooleanField(required=False)


class RoomNameField(LineField):
    def __init__(self) -> None:
        super().__init__(max_length=LONGEST_NAME, required=False)

    def clean(self, value: Any) -> str:
        """Reject blocked words and contact details, as anyone with the link sees a room's name."""
        name: str = super().clean(value)
        ensure_friendly(name)
        if contact_details.found_in(name, players=[]):
            raise forms.ValidationError(_("A room's name cannot hold a phone number or an ID."))
        return name


class RoomNameForm(forms.Form):
    title = RoomNameField()
