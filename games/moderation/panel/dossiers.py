"""The panel's detail page for a case, player or other object, with the actions staff can take."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from accounts.visitors import signed_in
from games.moderation.panel.forms import DecisionForm
from games.moderation.panel.offers import offers
from games.moderation.panel.rendering import address_of, panel_page
from games.moderation.services import decisions, rights
from games.moderation.services.subjects import ReportSubject
from khouki_site.common.refusals import Refused


@dataclass(frozen=True)
class Dossier:
    request: HttpRequest
    template: str
    load: Callable[[], Any]  # Called again after a refused action, to show the current state.
    facts: Callable[[Any], dict[str, Any]]

    def decide_or_show(self) -> HttpResponse:
        request = self.request
        if request.method != "POST":
            return self.show()
        subject = ReportSubject.of(self.load())
        form = DecisionForm(request.POST, subject)
        if not form.is_valid():
            return self.show(status=400, form=form)
        try:
            decisions.decide(staff=signed_in(request), subject=subject, **form.cleaned_data)
        except Refused as refusal:
            form.add_error(None, str(refusal))
            return self.show(status=refusal.status, form=form)
        done = _("Done: %(action)s") % {"action": form.cleaned_data["action"].label}
        messages.success(request, done)
        return redirect("admin:index" if subject.case else request.path)

    def show(self, *, status: int = 200, **context: Any) -> HttpResponse:
        """Render the page. Pass a rejected form as `form` to show its errors and input."""
        staff, thing = signed_in(self.request), self.load()
        subject, posted = ReportSubject.of(thing), self.request.POST
        context |= self.facts(thing) | {"address": address_of(thing)}
        try:
            rights.ensure_may_decide(staff, subject)
            context |= {"seen": subject.marker(), "offers": offers(staff, subject, posted)}
        except Refused as refusal:
            context["stand_back"] = str(refusal)
        response = panel_page(self.request, f"details/{self.template}", **context)
        response.status_code = status
        return response
