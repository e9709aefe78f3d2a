"""POST views for a tournament. Most redirect back to a page, which shows any error message."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from accounts.forms import GuestNameForm
from accounts.visitors import signed_in, user_or_new_guest, visitor
from games.tournaments import claims, entering, organising
from games.tournaments.forms import ActionForm, ClaimForm
from games.tournaments.models import Tournament
from games.tournaments.views.tournament import players_page
from khouki_site.common.forms import posted
from khouki_site.common.limits import RateLimit
from khouki_site.common.refusals import Refused

ACTIONS = RateLimit("tournament-actions", 120, 60)
Act = Callable[..., None]


def action(*, back_to: str = "tournament") -> Callable[[Act], Callable[..., HttpResponse]]:
    """Make a POST view of `act(request, pk, ...)` that redirects to the URL named `back_to`."""

    def decorate(act: Act) -> Callable[..., HttpResponse]:
        @require_POST
        @wraps(act)
        def view(request: HttpRequest, code: str, **arguments: Any) -> HttpResponse:
            tournament = get_object_or_404(Tournament, code=code)
            try:
                if user := visitor(request):
                    ACTIONS.hit(user.pk)
                act(request, tournament.pk, **arguments)
            except Refused as refusal:
                messages.error(request, str(refusal))
            return redirect(reverse(back_to, args=[code]))

        return view

    return decorate


@require_POST
def join(request: HttpRequest, code: str) -> HttpResponse:
    """Join the tournament. On an error, show the page again with the typed name filled in."""
    tournament, known = get_object_or_404(Tournament, code=code), visitor(request)
    name = ""
    try:
        needs_name = not known or (
            known.is_guest and ("name" in request.POST or not known.own_name)
        )
        name = posted(GuestNameForm, request)["name"] if needs_name else ""
        if not known:  # Check first, so that a refused join does not create a guest user.
            entering.ensure_room(tournament, name)
        entering.join(tournament_id=tournament.pk, user=user_or_new_guest(request), name=name)
    except Refused as refusal:
        typed = request.POST.get("name")
        name = name if isinstance(refusal, entering.NameTaken) else ""
        return players_page(request, code, name=name, refusal=str(refusal), typed=typed)
    return redirect(tournament)


@require_POST
def take_seat(request: HttpRequest, code: str) -> HttpResponse:
    """Give a late player their seat back. Their browser posts here on opening the table."""
    user = signed_in(request)
    ACTIONS.hit(user.pk)
    entering.take_seat(tournament=get_object_or_404(Tournament, code=code), user=user)
    return HttpResponse(status=204)


@action()
def sit_out(request: HttpRequest, pk: int) -> None:
    entering.sit_out(tournament_id=pk, user=signed_in(request))


@action()
def claim(request: HttpRequest, pk: int) -> None:
    entry_id = posted(ClaimForm, request)["entry"]
    claims.ask(tournament_id=pk, user=user_or_new_guest(request), entry_id=entry_id)


@action()
def answer_claim(request: HttpRequest, pk: int, claim_id: int) -> None:
    approve = posted(ActionForm, request)["on"]
    claims.decide(tournament_id=pk, user=signed_in(request), claim_id=claim_id, approve=approve)


@action()
def start(request: HttpRequest, pk: int) -> None:
    number = posted(ActionForm, request)["number"]
    organising.start_round(tournament_id=pk, user=signed_in(request), number=number)


@action()
def call_time(request: HttpRequest, pk: int) -> None:
    number = posted(ActionForm, request)["number"]
    organising.call_time(tournament_id=pk, user=signed_in(request), number=number)


@action()
def add_round(request: HttpRequest, pk: int) -> None:
    number = posted(ActionForm, request)["number"]
    organising.add_round(tournament_id=pk, user=signed_in(request), number=number)


@action()
def finish(request: HttpRequest, pk: int) -> None:
    organising.finish(tournament_id=pk, user=signed_in(request))


@action()
def set_joining(request: HttpRequest, pk: int) -> None:
    is_open = posted(ActionForm, request)["on"]
    organising.set_joining(tournament_id=pk, user=signed_in(request), closed=not is_open)


@action()
def set_manual(request: HttpRequest, pk: int) -> None:
    manual = posted(ActionForm, request)["on"]
    organising.set_manual(tournament_id=pk, user=signed_in(request), manual=manual)


@action(back_to="tournament_players")
def remove(request: HttpRequest, pk: int, entry_id: int) -> None:
    organising.remove(tournament_id=pk, user=signed_in(request), entry_id=entry_id)


@action(back_to="tournament_players")
def readmit(request: HttpRequest, pk: int, entry_id: int) -> None:
    organising.readmit(tournament_id=pk, user=signed_in(request), entry_id=entry_id)


@action(back_to="tournament_players")
def rename(request: HttpRequest, pk: int, entry_id: int) -> None:
    name, user = posted(GuestNameForm, request)["name"], signed_in(request)
    organising.rename_guest(tournament_id=pk, user=user, entry_id=entry_id, name=name)
