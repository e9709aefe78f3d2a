"""The panel's front page, site controls and handbook."""

from datetime import date, timedelta

from django.contrib import messages
from django.db.models import Count
from django.db.models.functions import TruncDate
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from accounts.models import BlockedWord
from accounts.visitors import signed_in
from games.about.models import Operator
from games.matches import presence
from games.models import Match
from games.models.match import IS_SLOW
from games.moderation.models import Action, Case
from games.moderation.panel import forms
from games.moderation.panel.rendering import panel_page
from games.moderation.services import controls, rights, traded_results
from khouki_site.common.dates import show_wait, site_midnight
from khouki_site.common.models import SiteControls
from khouki_site.common.refusals import Invalid
from khouki_site.operations import backups

CASES_SHOWN, DAYS_SHOWN = 20, 7
BACKUP_IS_OLD = timedelta(days=2)


@require_safe
def front(request: HttpRequest) -> HttpResponse:
    staff, days = signed_in(request), matches_a_day()
    return panel_page(
        request,
        "front",
        cases=Case.objects.for_desk(staff)[:CASES_SHOWN],
        suspicions=traded_results.for_desk(staff),
        online=presence.people_online(),
        live=Match.objects.playing().exclude(IS_SLOW).count(),
        days=days,
        busiest=max(1, *days.values()),
        controls=SiteControls.current(),
        has_words=BlockedWord.objects.exists(),
        operator=Operator.current(),
        backup=_backup() if staff.is_superuser else None,
    )


def matches_a_day() -> dict[date, int]:
    days = [timezone.localdate() - timedelta(days=ago) for ago in range(DAYS_SHOWN)]
    ended = Match.objects.ended_since(site_midnight(days[-1]))
    counts = dict(ended.values_list(TruncDate("ended_at")).annotate(Count("pk")))
    return {day: counts.get(day, 0) for day in days}


@require_POST
def flood_pause(request: HttpRequest) -> HttpResponse:
    form = forms.PauseForm(request.POST)
    if not form.is_valid():
        raise Invalid
    controls.set_flood_pause(staff=signed_in(request), **form.cleaned_data)
    return redirect("admin:index")


def site_controls(request: HttpRequest) -> HttpResponse:
    staff = signed_in(request)
    rights.ensure_may(staff, Action.CONTROLS)
    posted = request.POST if request.method == "POST" else None
    form = forms.ControlsForm(posted, initial=vars(SiteControls.current()), label_suffix="")
    if form.is_valid():
        controls.set_controls(staff=staff, **form.cleaned_data)
        messages.success(request, _("Saved. It holds from now on."))
        return redirect("admin:controls")
    return panel_page(request, "controls", form=form)


@require_safe
def handbook(request: HttpRequest) -> HttpResponse:
    return panel_page(request, "handbook")


def _backup() -> dict[str, object]:
    if (made := backups.latest()) is None:
        return {"is_old": True}
    age = timezone.now() - made
    return {"age": show_wait(age), "is_old": age > BACKUP_IS_OLD}
