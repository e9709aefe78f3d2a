"""The page that starts a match for several people who share one phone."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.forms import NameField
from accounts.names import name_key
from accounts.visitors import user_or_new_guest, visitor
from games.matches import phones, tables
from games.rules import CLASSIC, SEAT_COUNTS, Ruleset
from games.table.forms import RulesetForm, ensure_fits
from khouki_site.common.forms import posted
from khouki_site.common.htmx import HtmxRequest
from khouki_site.common.refusals import Refused

FEWEST, MOST = min(SEAT_COUNTS), max(SEAT_COUNTS)


class NamesForm(forms.Form):
    """One name field per seat. All the HTML inputs are called `name`; empty ones are skipped."""

    def __init__(self, typed: list[str] | None, ruleset: Ruleset) -> None:
        self.ruleset = ruleset
        self.has_too_many = bool(typed and any(typed[MOST:]))
        super().__init__(None if typed is None else self._by_field(typed))
        self.fields = {f"name{seat}": NameField(required=False) for seat in range(MOST)}

    @classmethod
    def offering(cls, names: list[str]) -> "NamesForm":
        form = cls(None, CLASSIC)
        form.initial = cls._by_field(names)
        return form

    @property
    def names(self) -> list[str]:
        return [name for name in self.cleaned_data.values() if name]

    def clean(self) -> None:
        seen = set()
        for field, name in list(self.cleaned_data.items()):
            if name and name_key(name) in seen:
                self.add_error(field, _("Someone at the table has this name. Please pick another."))
            seen.add(name_key(name))
        if self.has_too_many or (not self.errors and len(self.names) < FEWEST):
            self.add_error(None, _("Type 2 to 6 names."))
        else:
            ensure_fits(self.ruleset, len(self.names))

    @staticmethod
    def _by_field(names: list[str]) -> dict[str, str]:
        return {f"name{seat}": name for seat, name in enumerate(names[:MOST])}


def page(request: HtmxRequest) -> HttpResponse:
    if request.method != "POST":
        user = visitor(request)
        names = phones.last_names(user) if user else []
        # A table's waiting room fetches these names by htmx, to suggest when adding a companion.
        if request.htmx:
            return render(request, "lobby/one_phone.html#companions", {"names": names[1:]})
        return render(request, "lobby/one_phone.html", {"form": NamesForm.offering(names)})
    ruleset = posted(RulesetForm, request)["ruleset"]
    form = NamesForm(request.POST.getlist("name"), ruleset)
    if form.is_valid():
        try:
            user = user_or_new_guest(request)
            return redirect(tables.play_on_one_phone(user=user, names=form.names, ruleset=ruleset))
        except Refused as refusal:
            form.add_error(None, str(refusal))
    return render(request, "lobby/one_phone.html", {"form": form})
