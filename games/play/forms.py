"""Forms for a table's buttons. Some post what the page showed, so a stale tap can be detected."""

from django import forms

from games.table.forms import BotForm
from khouki_site.common.fields import NumberField


class PaceForm(forms.Form):
    fast = forms.BooleanField(required=False)


class MoveNumberForm(forms.Form):
    number = NumberField()


class AddBotForm(BotForm):
    last_seat_id = NumberField()


class YoungestForm(forms.Form):
    marked = forms.BooleanField(required=False)


class StartForm(forms.Form):
    seats_seen = NumberField()
