from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import get_language
from django.views.decorators.http import require_safe

from accounts.models import User
from accounts.names import name_key
from accounts.sanctions import Sanctioned, ensure_may_play
from accounts.visitors import visitor
from games.inbox.services import subject_key
from games.live.polling import poll_response
from games.tournaments import fragments
from games.tournaments.inbox_kinds import PlaceMoved
from games.tournaments.models import Tournament
from games.tournaments.overview import Overview, overview_at
from games.tournaments.panel import Panel
from games.tournaments.spreadsheet import results_csv, results_xlsx
from khouki_site.common.addresses import client_address
from khouki_site.common.admission import file_download, leads_to_a_table, polled
from khouki_site.common.dates import milliseconds
from khouki_site.common.limits import RateLimit
from khouki_site.common.marked_names import unmarked
from khouki_site.common.persian import alphabetical
from khouki_site.common.qr import qr_response

DOWNLOADS = RateLimit("tournament-results", 300, 60)
RESULT_FILES = {
    "csv": (results_csv, "text/csv; charset=utf-8"),
    "xlsx": (results_xlsx, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
}


@leads_to_a_table  # High priority under load, as players reach their matches through this page.
@require_safe
def page(request: HttpRequest, code: str) -> HttpResponse:
    return players_page(request, code)


def players_page(request: HttpRequest, code: str, *, name: str = "", **extra: Any) -> HttpResponse:
    rendering, user = _rendering(code, is_screen=False), visitor(request)
    markers, own, heading, board = rendering.seen_by(user, get_language())
    context = {
        "live": {"markers": markers, "own": own, "heading": heading, "board": board},
        "now": milliseconds(timezone.now()),
        **_panel_context(rendering.overview, user, name),
    }
    return render(request, "tournaments/page.html", context | extra)


@require_safe
def panel(request: HttpRequest, code: str) -> HttpResponse:
    context = _panel_context(_overview(code), visitor(request))
    return render(request, "tournaments/panel.html", context)


@require_safe
def screen(request: HttpRequest, code: str) -> HttpResponse:
    rendering = _rendering(code, is_screen=True)
    context = {
        "tournament": rendering.overview.tournament,
        "live": rendering.seen_by(visitor(request), get_language()),
        "now": milliseconds(timezone.now()),
    }
    return render(request, "tournaments/screen.html", context)


@polled
@require_safe
def poll(request: HttpRequest, code: str, is_screen: bool) -> HttpResponse:
    return poll_response(request, _rendering(code, is_screen=is_screen))


@require_safe
def players(request: HttpRequest, code: str) -> HttpResponse:
    overview = _overview(code)
    if overview.tournament.is_finished or not overview.is_organised_by(visitor(request)):
        return redirect(overview.tournament)
    entries = sorted(overview.entries, key=lambda one: (one.is_removed, alphabetical(one.known_as)))
    context = {"tournament": overview.tournament, "entries": entries}
    return render(request, "tournaments/players.html", context)


@require_safe
def qr_code(request: HttpRequest, code: str) -> HttpResponse:
    return qr_response(request, _overview(code).tournament.get_absolute_url())


@file_download
@require_safe
def results(request: HttpRequest, code: str, extension: str) -> HttpResponse:
    DOWNLOADS.hit(client_address(request))
    overview, (write, content_type) = _overview(code), RESULT_FILES[extension]
    name = f"khouki-results-{timezone.localdate(overview.tournament.stage_since)}.{extension}"
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return HttpResponse(write(overview), content_type, headers=headers)


def _panel_context(overview: Overview, user: User | None, name: str = "") -> dict[str, Any]:
    """Build the context for the viewer's status and buttons.

    `name` is a name just refused as taken. The guest who has it may be this visitor in an earlier
    session, so the panel offers to claim that guest's entry.
    """
    own = Panel.of(overview, user)
    guests = [
        entry
        for entry in (overview.players if own.may_claim else ())
        if entry.user and entry.user.is_guest and entry.user != user
    ]
    namesakes = (entry for entry in guests if name_key(unmarked(entry.name)) == name_key(name))
    return {
        "tournament": overview.tournament,
        "overview": overview,
        "panel": own,
        "claimable": sorted(guests, key=lambda entry: alphabetical(entry.name)),
        "namesake": name and next(namesakes, None),
        "ban": _ban_of(user) if user and own.status and own.has_rounds_to_come else "",
        "place_moved": user and not own.status and _has_lost_their_place(user, overview.tournament),
    }


def _has_lost_their_place(user: User, tournament: Tournament) -> bool:
    return user.inbox.filter(kind_name=PlaceMoved.name, subject=subject_key(tournament)).exists()


def _ban_of(user: User) -> str:
    """Return the message that tells a banned user why they get no seat, or "" if not banned."""
    try:
        ensure_may_play(user)
    except Sanctioned as ban:
        return str(ban)
    return ""


def _overview(code: str) -> Overview:
    try:
        return overview_at(code)
    except Tournament.DoesNotExist:
        raise Http404 from None


def _rendering(code: str, *, is_screen: bool) -> fragments.Rendering:
    try:
        return fragments.render(fragments.Page(code, is_screen, get_language()))
    except Tournament.DoesNotExist:
        raise Http404 from None
