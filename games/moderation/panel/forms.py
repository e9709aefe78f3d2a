from datetime import timedelta
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from accounts.forms import ConfirmPasswordForm, PasswordField, RequestForm
from accounts.models.sanction import LONGEST_REASON
from accounts.visitors import signed_in
from games.moderation.forms import text_box
from games.moderation.models import Action
from games.moderation.models.case import LONGEST_NOTE
from games.moderation.panel.shared_forms import SharedForm
from games.moderation.services import second_factor
from games.moderation.services.subjects import REPAIRS, WITH_A_LENGTH, ReportSubject
from games.rooms.forms import RoomNameField
from games.tournaments.forms import TournamentNameField
from khouki_site.common.fields import LineField, NumberField, ParagraphsField
from khouki_site.common.persian import fold

YOUR_PASSWORD = _("Your password, to be sure that it is you")
LENGTHS = {
    "hour": (_("An hour"), timedelta(hours=1)),
    "day": (_("A day"), timedelta(days=1)),
    "week": (_("A week"), timedelta(days=7)),
    "month": (_("A month"), timedelta(days=30)),
    "forever": (_("For good"), None),
}


class RequiredLine(LineField):
    default_error_messages = {
        "required": _("Please fill this in."),
    }


class DecisionForm(forms.Form):
    action = forms.TypedChoiceField(choices=Action.choices, coerce=Action)
    reason = RequiredLine(max_length=LONGEST_REASON)
    length = forms.ChoiceField(
        choices=[(key, label) for key, (label, _length) in LENGTHS.items()], required=False
    )
    name = TournamentNameField(required=False)
    repairs = forms.TypedMultipleChoiceField(
        choices=[(repair, repair.label) for repair in REPAIRS], coerce=Action, required=False
    )
    keep = forms.TypedMultipleChoiceField(coerce=int, required=False)
    seen = forms.CharField(max_length=10, required=False)

    def __init__(self, data: QueryDict, subject: ReportSubject) -> None:
        super().__init__(data)
        ids = subject.sanctions().values_list("pk", "pk")
        self.fields["keep"].choices = ids  # type: ignore[attr-defined]
        if subject.room:
            self.fields["name"] = RoomNameField()

    def clean(self) -> dict[str, Any]:
        chosen = self.cleaned_data
        if chosen.get("action") in WITH_A_LENGTH and not chosen.get("length"):
            raise forms.ValidationError(_("Please choose how long it lasts."))
        return chosen | {"length": LENGTHS[chosen.get("length") or "forever"][1]}


class NoteForm(forms.Form):
    text = ParagraphsField(
        max_length=LONGEST_NOTE, error_messages=RequiredLine.default_error_messages
    )


class TakeForm(forms.Form):
    instead_of = NumberField(min_value=1, required=False)


class PauseForm(forms.Form):
    paused = forms.BooleanField(required=False)
    reason = LineField(max_length=LONGEST_REASON, required=False)


class ControlsForm(SharedForm):
    notice = ParagraphsField(
        label=_("notice on every page"),
        help_text=_("Leave it empty for none. At a table, only its first line fits."),
        max_length=300,
        required=False,
        widget=text_box(),
    )
    registration_closed = forms.BooleanField(
        label=_("registration is closed"),
        help_text=_("Guests and existing accounts can still play."),
        required=False,
    )
    matches_paused = forms.BooleanField(
        label=_("new matches are paused"),
        help_text=_("Matches that are under way go on. Turn this on a while before maintenance."),
        required=False,
    )


class CodeForm(RequestForm):
    code = RequiredLine(
        label=_("The six digits that your app shows"),
        max_length=20,
        widget=forms.TextInput(
            {"inputmode": "numeric", "autocomplete": "one-time-code", "dir": "ltr"}
        ),
    )

    def check(self) -> None:
        code = fold(self.cleaned_data["code"])
        self.device = second_factor.check_code(user=signed_in(self.request), code=code)


class TurnOnForm(CodeForm, ConfirmPasswordForm):
    password = PasswordField(label=YOUR_PASSWORD)
    field_order = ["code"]

    def check(self) -> None:
        ConfirmPasswordForm.check(self)
        if not self.errors:
            CodeForm.check(self)
