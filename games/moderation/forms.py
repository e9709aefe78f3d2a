from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.forms import NameField
from games.moderation.models import Case
from games.moderation.models.case import LONGEST_NOTE, ON_A_TITLE
from khouki_site.common.fields import NumberField, ParagraphsField

ON_A_PLAYER = [
    (kind, label)
    for kind, label in Case.Kind.choices
    if kind not in (Case.Kind.MESSAGE, Case.Kind.APPEAL, *ON_A_TITLE)
]


def text_box() -> forms.Textarea:
    return forms.Textarea({"rows": 3, "dir": "auto"})


class PlaceForm(forms.Form):
    """The match or room, and the message, that a report is about, from the query string."""

    match = forms.SlugField(max_length=12, required=False)
    room = NumberField(min_value=1, required=False)  # `Room.reference`, not the room's id.
    message = NumberField(min_value=1, required=False)


class MessageReportForm(forms.Form):
    note = ParagraphsField(
        label=_("Anything to add? (optional)"),
        max_length=LONGEST_NOTE,
        required=False,
        widget=text_box(),
    )


class ReportForm(forms.Form):
    note = ParagraphsField(
        label=_("What happened?"), max_length=LONGEST_NOTE, required=False, widget=text_box()
    )
    kind = forms.ChoiceField(label=_("What is wrong?"), choices=ON_A_PLAYER)


class AppealForm(forms.Form):
    words = ParagraphsField(
        label=_("Why should this be lifted?"), max_length=LONGEST_NOTE, widget=text_box()
    )


class NewNameForm(forms.Form):
    name = NameField(label=_("Your new name"), help_text=_("Everyone sees it. 2 to 20 characters."))


class ReadForm(forms.Form):
    sanction = NumberField(min_value=1, required=False)
