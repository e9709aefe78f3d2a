"""Keeps a form that was opened earlier from undoing what a colleague has saved since."""

import zlib
from typing import Any

from django import forms
from django.utils.translation import gettext as _

from games.inbox.kinds import bidi_isolated


class SharedForm(forms.Form):
    """A form for values that several staff edit. `initial` must hold the values stored now.

    A field that the user did not edit keeps its stored value. If both they and a colleague edited
    it, an error quotes the colleague's value, and saving again replaces that value.
    The template must render `form.seen`.
    """

    # A checksum for each value that the page showed. Django's `show_hidden_initial` would send
    # every text twice, which does not fit the request size limit.
    seen = forms.CharField(required=False, max_length=200, widget=forms.HiddenInput)

    def get_initial_for_field(self, field: forms.Field, field_name: str) -> Any:
        if field_name == "seen":
            return " ".join(map(_checksum, self._stored().values()))
        return super().get_initial_for_field(field, field_name)

    def clean(self) -> None:
        seen = self.cleaned_data.pop("seen", "").split()
        # Update the bound data too, so that a form shown again with errors has up-to-date values.
        self.data = data = {name: self[name].data for name in self.fields}
        data["seen"] = self["seen"].initial
        for (name, stored), shown in zip(self._stored().items(), seen, strict=False):
            typed = self.cleaned_data.get(name)
            if _checksum(typed) == shown:
                data[name] = self.cleaned_data[name] = stored
            elif _checksum(stored) != shown and typed != stored:
                message = _(
                    "A colleague has just changed this to “%(text)s”. Save again to replace it."
                )
                self.add_error(name, message % {"text": bidi_isolated(stored)})

    def _stored(self) -> dict[str, Any]:
        fields = (field for field in self if field.name != "seen")
        return {field.name: field.field.to_python(field.initial) for field in fields}


def _checksum(value: object) -> str:
    return str(zlib.crc32(str(value).encode()))
