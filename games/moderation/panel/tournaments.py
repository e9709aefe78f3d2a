from typing import Any

from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.visitors import signed_in
from games.moderation.models import Action, Case
from games.moderation.panel.base import DetailListing
from games.moderation.panel.filters import choice_of, holds_every_word, named
from games.moderation.panel.rendering import panel_page
from games.moderation.services import controls, rights
from games.tournaments.forms import ScheduleForm
from games.tournaments.models import Tournament
from khouki_site.common.refusals import Refused

CASES_SHOWN = 10


class Tournaments(DetailListing):
    folder = "tournaments"
    dated_by, match_code = "created_at", "tables__match__code"
    change_list_template = "moderation/panel/lists/tournaments.html"
    list_select_related = ["organiser"]
    list_filter = [
        choice_of(
            "state",
            _("state"),
            {
                "unfinished": (_("Now and soon"), Q(stage__in=Tournament.UNFINISHED)),
                "finished": (_("Finished"), Q(stage=Tournament.Stage.FINISHED)),
            },
        )
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Tournament]:
        return Tournament.objects.all()

    def search(self, text: str) -> Q:
        return holds_every_word("search_key", text) | named(text, through="organiser__")

    def of_match(self, code: str) -> Q:
        return super().of_match(code) | Q(code=code)

    def facts(self, request: HttpRequest, obj: Tournament) -> dict[str, Any]:
        cases = self.admin_site.get_model_admin(Case).get_queryset(request)
        return {
            "tournament": obj,
            "entries": obj.entries.exclude(user=None).select_related("user"),
            "cases": cases.filter(tournament=obj)[:CASES_SHOWN],
        }

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.schedule)
        return [*super().get_urls(), path("schedule/", view, name="schedule_tournament")]

    def schedule(self, request: HttpRequest) -> HttpResponse:
        staff = signed_in(request)
        rights.ensure_may(staff, Action.SCHEDULE)
        form = ScheduleForm(request.POST if request.method == "POST" else None)
        if form.is_valid():
            try:
                tournament = controls.schedule_tournament(staff=staff, **form.cleaned_data)
            except Refused as refusal:
                form.add_error(None, str(refusal))
            else:
                messages.success(request, _("It is scheduled, and players can sign up."))
                return redirect("admin:tournaments_tournament_change", tournament.pk)
        return panel_page(request, "schedule", form=form, now=timezone.now())
