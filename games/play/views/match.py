"""The page of a match, and the parts of it that are fetched."""

from collections import Counter

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.utils.translation import get_language
from django.views.decorators.http import require_safe

from accounts.visitors import visitor
from games.chat.views import chat_context
from games.live.polling import table_poll
from games.matches import snapshots
from games.models import Match
from games.play.panel import panel_context
from games.rules import in_order
from games.slow.views import slow_context
from games.table import scenes, updates
from games.table.board import Player, move_list
from games.table.scenes import Scene
from games.table.words import CARD_NAMES
from khouki_site.common import lanes
from khouki_site.common.admission import served_by
from khouki_site.common.lanes import Priority
from khouki_site.common.qr import qr_response


@served_by(lanes.REQUESTS, Priority.RECONNECT)
@require_safe
def page(request: HttpRequest, code: str) -> HttpResponse:
    scene, user = _scene(code), visitor(request)
    context = {
        "live": updates.fragments(scene, user, get_language()),
        "now": updates.milliseconds(timezone.now()),
        **panel_context(scene, user),
        **chat_context(scene.snapshot, user),
    }
    if scene.snapshot.match.is_slow:
        return render(request, "slow/page.html", context | slow_context(scene.snapshot, user))
    return render(request, "play/page.html", context)


@served_by(lanes.REQUESTS, Priority.POLL)
@require_safe
def poll(request: HttpRequest, code: str) -> HttpResponse:
    return table_poll(request, _scene(code))


@require_safe
def panel(request: HttpRequest, code: str) -> HttpResponse:
    return render(request, "play/personal.html", panel_context(_scene(code), visitor(request)))


@require_safe
def moves(request: HttpRequest, code: str) -> HttpResponse:
    snapshot, context = snapshots.load(get_object_or_404(Match, code=code)), {}
    if snapshot.moved_by:
        view, players = snapshot.view(None), Player.all_at(snapshot.seats)
        discards = Counter(in_order(view.discard_pile))
        context = {
            "moves": move_list(view, players, snapshot.moved_by),
            "discards": [(card, CARD_NAMES[card], count) for card, count in discards.items()],
        }
    return render(request, "play/sheets.html#moves", context)


@require_safe
def qr_code(request: HttpRequest, code: str) -> HttpResponse:
    return qr_response(request, get_object_or_404(Match, code=code).get_absolute_url())


def _scene(code: str) -> Scene:
    return scenes.scene_of(get_object_or_404(Match, code=code))
