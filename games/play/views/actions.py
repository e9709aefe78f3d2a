"""POST actions on a match. An htmx response holds any error message, then the current table."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import get_language
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from accounts import lost_guests
from accounts.forms import GuestNameForm
from accounts.visitors import signed_in, user_or_new_guest, visitor
from games.live import protocol
from games.lobby import rematch as rematches
from games.matches import clocks, handovers, leaving, pace, tables, turns
from games.models import Match
from games.play import forms
from games.table import states, updates
from games.table.forms import RulesetForm
from khouki_site.common import lanes
from khouki_site.common.admission import Route
from khouki_site.common.errors import refusal_fragment
from khouki_site.common.forms import posted
from khouki_site.common.htmx import HtmxRequest
from khouki_site.common.lanes import Priority
from khouki_site.common.limits import RateLimit
from khouki_site.common.refusals import Refused
from khouki_site.common.resending import repeatable

ACTIONS = RateLimit("table-actions", 600, 60)


def action(act: Callable[..., str | None]) -> Callable[..., HttpResponse]:
    """Turn a function that acts on a match into a view. It may return a URL to redirect to."""

    @require_POST
    @wraps(act)
    def view(request: HtmxRequest, code: str, **arguments: Any) -> HttpResponse:
        match, before = get_object_or_404(Match, code=code), visitor(request)
        by_htmx, reason, status = bool(request.htmx), "", 200
        try:
            if before:
                ACTIONS.hit(before.pk)
            destination = act(request, match, **arguments)
        except Refused as refusal:
            if not by_htmx:
                raise
            destination, reason, status = None, refusal_fragment(refusal), refusal.status
        if not by_htmx:
            return redirect(destination or match)
        if destination:
            return HttpResponseClientRedirect(destination)
        match.refresh_from_db()
        table = updates.fragments(states.load(match), visitor(request), get_language())
        return HttpResponse("".join(map(str, [reason, *table])), status=status)

    return view


@Route(lanes.MOVES, Priority.TABLE)  # Moves sent by WebSocket go first, as they take less time.
@repeatable  # Safe to resend: a move carries its sequence number, so it is played only once.
@action
def move(request: HttpRequest, match: Match) -> None:
    number, chosen = protocol.numbered_move(protocol.json_object(request.POST.get("message")))
    turns.make_move(match_id=match.pk, user=signed_in(request), number=number, move=chosen)


@action
def join(request: HttpRequest, match: Match) -> None:
    lost_guests.recover(request)
    known = visitor(request)
    needs_name = not (known and known.own_name) or "name" in request.POST
    name = posted(GuestNameForm, request)["name"] if needs_name else None
    if name and not known:  # Check first: creating a guest reloads the page, losing any error.
        tables.ensure_name_is_free(match, name)
    user = user_or_new_guest(request)
    if not known:
        lost_guests.remember(request, user)
    with transaction.atomic():
        if name and user.is_guest and name != user.guest_name:
            tables.name_guest(guest=user, name=name)
        tables.join(match_id=match.pk, user=user)


@action
def leave(request: HttpRequest, match: Match) -> str:
    tables.leave(match_id=match.pk, user=signed_in(request))
    return "/"


@action
def find_others(request: HttpRequest, match: Match) -> str:
    under_way = rematches.find_others(match_id=match.pk, user=signed_in(request))
    return under_way.get_absolute_url() if under_way else "/"


@repeatable
@action
def add_bot(request: HttpRequest, match: Match) -> None:
    chosen = posted(forms.AddBotForm, request)
    level, last = chosen["level"], chosen["last_seat_id"]
    tables.add_bot(match_id=match.pk, user=signed_in(request), level=level, last_seat_id=last)


@action
def remove(request: HttpRequest, match: Match, seat_id: int) -> None:
    tables.remove(match_id=match.pk, user=signed_in(request), seat_id=seat_id)


@action
def readmit(request: HttpRequest, match: Match, user_id: int) -> None:
    tables.readmit(match_id=match.pk, user=signed_in(request), removed_id=user_id)


@action
def mark_youngest(request: HttpRequest, match: Match, seat_id: int) -> None:
    marked = posted(forms.YoungestForm, request)["marked"]
    tables.mark_youngest(match_id=match.pk, user=signed_in(request), seat_id=seat_id, marked=marked)


@action
def set_ruleset(request: HttpRequest, match: Match) -> None:
    ruleset = posted(RulesetForm, request)["ruleset"]
    tables.set_ruleset(match_id=match.pk, user=signed_in(request), ruleset=ruleset)


@action
def start(request: HttpRequest, match: Match) -> None:
    seen = posted(forms.StartForm, request)["seats_seen"]
    tables.start(match_id=match.pk, user=signed_in(request), seats_seen=seen)


@action
def set_pace(request: HttpRequest, match: Match) -> None:
    fast = posted(forms.PaceForm, request)["fast"]
    pace.set_fast_bots(match_id=match.pk, user=signed_in(request), fast=fast)


@action
def resign(request: HttpRequest, match: Match) -> None:
    leaving.resign(match_id=match.pk, user=signed_in(request))


@action
def come_back(request: HttpRequest, match: Match) -> None:
    leaving.come_back(match_id=match.pk, user=signed_in(request))


@action
def move_for_idle_player(request: HttpRequest, match: Match) -> None:
    number = posted(forms.MoveNumberForm, request)["number"]
    clocks.move_for_idle_player(match_id=match.pk, user=signed_in(request), number=number)


@action
def rematch(request: HttpRequest, match: Match) -> str:
    return rematches.rematch(match_id=match.pk, user=signed_in(request)).get_absolute_url()


@action
def ask_for_seat(request: HttpRequest, match: Match, seat_id: int) -> None:
    handovers.ask_for_seat(match_id=match.pk, user=user_or_new_guest(request), seat_id=seat_id)


@action
def answer_request(request: HttpRequest, match: Match, request_id: int) -> None:
    handovers.decide(
        match_id=match.pk,
        user=signed_in(request),
        request_id=request_id,
        approve=request.POST.get("approve") == "yes",
    )
