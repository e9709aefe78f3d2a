from collections.abc import Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from games.models import SLOW_CLOCKS, Member
from games.rules import CLASSIC
from games.table.forms import RulesetForm, ensure_fits
from khouki_site.common.fields import NumberChoiceField


class SlowMatchForm(RulesetForm):
    clock = NumberChoiceField(choices=[(seconds, seconds) for seconds in SLOW_CLOCKS])


class RoomSlowMatchForm(SlowMatchForm):
    """Starts a slow match from a room. `others` are the members who can be picked as opponents."""

    def __init__(self, data: Any, *, others: Sequence[Member]) -> None:
        super().__init__(data)
        self.users = {str(member.pk): member.user for member in others if member.user}
        self.fields["players"] = forms.MultipleChoiceField(
            choices=[(key, key) for key in self.users],
            error_messages={
                "required": _("Choose who to play with."),
                "invalid_choice": _("Someone has just left the table. Have another look."),
            },
        )

    def clean_players(self) -> list[User]:
        return [user for key, user in self.users.items() if key in self.cleaned_data["players"]]

    def clean(self) -> dict[str, Any]:
        chosen = self.cleaned_data
        ensure_fits(chosen.get("ruleset", CLASSIC), len(chosen.get("players", ())) + 1)
        return chosen
