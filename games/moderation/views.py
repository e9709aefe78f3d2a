from collections.abc import Callable
from functools import partial

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts.models import User
from accounts.views import next_url
from accounts.visitors import signed_in, user_or_new_guest, visitor
from games.lobby.quick_match.views import search_context
from games.models import Match, Member, Room
from games.moderation import forms
from games.moderation.models import Case
from games.moderation.services import reports, sanctioning
from games.rooms.views.room import roster_at
from games.tournaments.models import Tournament
from khouki_site.common.addresses import client_address
from khouki_site.common.htmx import HtmxRequest
from khouki_site.common.limits import RateLimit
from khouki_site.common.refusals import Invalid, Refused
from khouki_site.common.resending import replay_on_resubmit

REPORTS_FROM_AN_ADDRESS = RateLimit("reports-address", 100, 3600)
SANCTIONS_SHOWN = 20

page_with_a_form = require_http_methods(["GET", "HEAD", "POST"])


@page_with_a_form
def report_player(request: HtmxRequest, user_id: int) -> HttpResponse:
    """Report a player: a full page from a profile, or an htmx request from a table or a room."""
    place = forms.PlaceForm(request.GET)
    if not place.is_valid():
        raise Invalid
    code, number = place.cleaned_data["match"], place.cleaned_data["message"]
    player = get_object_or_404(User, pk=user_id)
    match = get_object_or_404(Match, code=code) if code else None
    room = _own_room(request, reference) if (reference := place.cleaned_data["room"]) else None
    said = player.chat_messages.filter(match=match, room=room)
    message = get_object_or_404(said, pk=number) if number else None
    # Guests have no public profile, so they can be reported only from their matches and rooms.
    was_met = (match and match.seats.filter(user=player)) or (
        room and room.members.filter(user=player)
    )
    if not (player.is_registered or message or was_met):
        raise Http404
    form_class = forms.MessageReportForm if message else forms.ReportForm
    form = form_class(request.POST if request.method == "POST" else None, label_suffix="")
    if form.is_valid():
        try:
            REPORTS_FROM_AN_ADDRESS.hit(client_address(request))
            reports.report(
                reporter=user_or_new_guest(request),
                player=player,
                kind=Case.Kind(form.cleaned_data.get("kind", Case.Kind.MESSAGE)),
                match=match,
                room=room,
                message=message,
                note=form.cleaned_data["note"],
            )
        except Refused as refusal:
            form.add_error(None, str(refusal))
            if request.htmx:
                raise
        else:
            context = {"player": player, "number": number or ("room" if room else 0)}
            part = "#thanks" if request.htmx else ""
            return replay_on_resubmit(render(request, f"moderation/reported.html{part}", context))
    if request.htmx:
        raise Invalid
    return render(request, "moderation/report.html", {"form": form, "player": player})


def _own_room(request: HttpRequest, reference: int) -> Room:
    own = Member.objects.of(visitor(request)).select_related("room")
    return get_object_or_404(own, room__reference=reference).room


@page_with_a_form
def report_tournament(request: HttpRequest, code: str) -> HttpResponse:
    tournament = get_object_or_404(Tournament, code=code)
    send = partial(reports.report_tournament, tournament=tournament)
    return _report_a_title(request, send, tournament=tournament)


@page_with_a_form
def report_room(request: HttpRequest, code: str) -> HttpResponse:
    """Report a room's name. Anyone who can see the name may do so, even a non-member."""
    room = roster_at(request, code).room
    return _report_a_title(request, partial(reports.report_room, room=room), room=room)


def _report_a_title(
    request: HttpRequest, send: Callable[..., Case], **context: Room | Tournament
) -> HttpResponse:
    posted = request.POST if request.method == "POST" else None
    form = forms.MessageReportForm(posted, label_suffix="")
    if form.is_valid():
        try:
            REPORTS_FROM_AN_ADDRESS.hit(client_address(request))
            send(reporter=user_or_new_guest(request), note=form.cleaned_data["note"])
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            return replay_on_resubmit(render(request, "moderation/reported.html", context))
    return render(request, "moderation/report.html", {"form": form, **context})


@require_safe
def sanctions(request: HttpRequest) -> HttpResponse:
    listed = []
    if user := visitor(request):
        appeals = {case.sanction_id: case for case in Case.objects.appeals().filter(subject=user)}
        latest = user.sanctions.order_by("-pk")[:SANCTIONS_SHOWN]
        listed = [(sanction, appeals.get(sanction.pk)) for sanction in latest]
    return render(request, "moderation/sanctions.html", {"sanctions": listed})


@page_with_a_form
def appeal(request: HttpRequest, sanction_id: int) -> HttpResponse:
    user = signed_in(request)
    sanction = get_object_or_404(user.sanctions, pk=sanction_id)
    if request.method != "POST" and reports.was_appealed(sanction):
        return redirect("sanctions")
    form = forms.AppealForm(request.POST if request.method == "POST" else None, label_suffix="")
    if form.is_valid():
        try:
            reports.appeal(user=user, sanction_id=sanction.pk, words=form.cleaned_data["words"])
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            messages.success(request, _("Your appeal is sent. You will see the answer here."))
            return redirect("sanctions")
    return render(request, "moderation/appeal.html", {"form": form, "sanction": sanction})


@page_with_a_form
def new_name(request: HttpRequest) -> HttpResponse:
    user = visitor(request)
    if user is None or (sanction := sanctioning.name_change_due(user)) is None:
        return redirect("home")
    form = forms.NewNameForm(request.POST if request.method == "POST" else None, label_suffix="")
    if form.is_valid():
        try:
            sanctioning.choose_new_name(user=user, name=form.cleaned_data["name"])
        except Refused as refusal:
            form.add_error("name", str(refusal))
            user.refresh_from_db()
        else:
            messages.success(request, _("Your new name is saved. Have fun!"))
            return redirect("home")
    return render(request, "moderation/new_name.html", {"form": form, "sanction": sanction})


@require_POST
def mark_as_read(request: HttpRequest) -> HttpResponse:
    form, user = forms.ReadForm(request.POST), signed_in(request)
    if not form.is_valid():
        raise Invalid
    reports.mark_as_read(user=user, sanction_id=form.cleaned_data["sanction"])
    if "next" in request.POST:  # Posted from the admin site, which has no status bar to re-render.
        return redirect(next_url(request))
    return render(request, "includes/status_bar.html", {"search": search_context(user)})
