"""Views for staff notes, and for taking, releasing and escalating cases."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin, messages
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.models import User
from accounts.views import next_url
from accounts.visitors import signed_in
from games.moderation.models import Case, Note
from games.moderation.panel.base import DetailListing
from games.moderation.panel.forms import NoteForm, TakeForm
from games.moderation.panel.rendering import address_of
from games.moderation.services import hand_overs, notes, rights
from khouki_site.common.refusals import Refused

NOTES_SHOWN = 50


def note_facts(staff: User, topic: Case | User) -> dict[str, Any]:
    """Context for staff notes. A case shows all notes on its player, so that none is overlooked."""
    player = topic.subject if isinstance(topic, Case) else topic
    if player == staff:
        return {}
    listed = Note.objects.about(player) if player else Note.objects.filter(case=topic.pk)
    route = "admin:case_note" if isinstance(topic, Case) else "admin:player_note"
    return {
        "notes": listed.select_related("author", "case").order_by("-pk")[:NOTES_SHOWN],
        "notes_go_to": reverse(route, args=[topic.pk]),
    }


def hand_over_facts(staff: User, case: Case) -> dict[str, Any]:
    if case.decided_at:
        return {}
    return {
        "may_give_back": hand_overs.may_give_back(staff, case),
        "may_pass_up": not case.passed_up and bool(rights.administrators_for(case, but=staff)),
    }


@require_POST
def write_note(request: HttpRequest, pk: int, model: type[Case | User]) -> HttpResponse:
    def act(topic: Case | User, text: str) -> str:
        notes.write(staff=signed_in(request), topic=topic, text=text)
        return f"{address_of(topic)}#notes"

    return _answer(request, model, pk, NoteForm(request.POST), act)


@require_POST
def remove_note(request: HttpRequest, pk: int) -> HttpResponse:
    staff = signed_in(request)
    if note := Note.objects.visible_to(staff).filter(pk=pk).first():
        notes.remove(staff=staff, note=note)
    messages.success(request, _("The note is removed."))
    return redirect(next_url(request) if "next" in request.POST else "admin:index")


@require_POST
def take(request: HttpRequest, pk: int) -> HttpResponse:
    def act(case: Case, instead_of: int | None) -> str:
        hand_overs.take(staff=signed_in(request), case=case, instead_of=instead_of)
        return address_of(case)

    return _answer(request, Case, pk, TakeForm(request.POST), act)


@require_POST
def give_back(request: HttpRequest, pk: int) -> HttpResponse:
    def act(case: Case) -> str:
        hand_overs.give_back(staff=signed_in(request), case=case)
        return address_of(case)

    return _answer(request, Case, pk, Form(request.POST), act)


@require_POST
def pass_up(request: HttpRequest, pk: int) -> HttpResponse:
    def act(case: Case, text: str) -> str:
        hand_overs.pass_up(staff=signed_in(request), case=case, text=text)
        messages.success(request, _("The case is with the administrators now."))
        return reverse("admin:index")

    return _answer(request, Case, pk, NoteForm(request.POST), act)


def _answer(
    request: HttpRequest, model: type[Case | User], pk: int, form: Form, act: Callable[..., str]
) -> HttpResponse:
    """Call `act` with the case or user and the form's data, and redirect to the URL it returns.

    If the form is invalid or `act` refuses, show the detail page again with the form's errors.
    """
    listing = admin.site.get_model_admin(model)
    assert isinstance(listing, DetailListing)
    dossier, status = listing.dossier(request, pk), 400
    topic = dossier.load()
    if form.is_valid():
        try:
            return redirect(act(topic, **form.cleaned_data))
        except Refused as refusal:
            form.add_error(None, str(refusal))
            status = refusal.status
    return dossier.show(status=status, form=form)
