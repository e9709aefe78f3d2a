from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import get_language
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRefresh

from accounts import lost_guests
from accounts.models import User
from accounts.visitors import visitor
from games.chat.views import chat_context
from games.live.polling import poll_response
from games.live.tables import LiveTable
from games.matches import snapshots
from games.models import Match, Member
from games.play.panel import badges_context, panel_context
from games.slow.views import slow_context
from games.table import states, updates
from games.table.board import Player, discard_counts, move_list
from games.table.states import TableState
from khouki_site.common.admission import fetched_by_script, leads_to_a_table, polled
from khouki_site.common.dates import milliseconds
from khouki_site.common.qr import qr_response


@leads_to_a_table
@require_safe
def page(request: HttpRequest, code: str) -> HttpResponse:
    lost_guests.recover(request)
    state, user = _state(code), visitor(request)
    room_id = state.snapshot.match.room_id
    if room_id and (member := Member.objects.of(user).filter(room=room_id).first()):
        return redirect(member.room)
    context = page_context(state, user)
    if state.snapshot.match.is_slow:
        return render(request, "play/slow_page.html", context | slow_context(state.snapshot, user))
    return render(request, "play/page.html", context)


def page_context(state: TableState, user: User | None) -> dict[str, Any]:
    return {
        "live": updates.fragments(state, user, get_language()),
        "now": milliseconds(timezone.now()),
        **panel_context(state, user),
        **chat_context(state.snapshot, user),
    }


@polled
@require_safe
def poll(request: HttpRequest, code: str) -> HttpResponse:
    return poll_response(request, LiveTable(_state(code)))


@require_safe
def panel(request: HttpRequest, code: str) -> HttpResponse:
    if lost_guests.recover(request):
        return HttpResponseClientRefresh()
    return render(request, "play/personal.html", panel_context(_state(code), visitor(request)))


@require_safe
def badges(request: HttpRequest, code: str) -> HttpResponse:
    return render(request, "play/badges.html", badges_context(_state(code), visitor(request)))


@fetched_by_script
@require_safe
def moves(request: HttpRequest, code: str) -> HttpResponse:
    snapshot, context = snapshots.load(get_object_or_404(Match, code=code)), {}
    if snapshot.moved_by:
        view, players = snapshot.view(None), Player.all_at(snapshot.seats)
        context = {
            "moves": move_list(view, players, snapshot.moved_by, get_language()),
            "discards": discard_counts(view, get_language()),
        }
    return render(request, "table/moves.html", context)


@require_safe
def qr_code(request: HttpRequest, code: str) -> HttpResponse:
    return qr_response(request, get_object_or_404(Match, code=code).get_absolute_url())


def _state(code: str) -> TableState:
    return states.load(get_object_or_404(Match, code=code))
