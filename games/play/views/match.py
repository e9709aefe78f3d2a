"""The page of a match, and the parts of it that are fetched."""

from collections import Counter
from io import BytesIO
from typing import Any

import segno
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.utils.translation import get_language
from django.views.decorators.http import require_safe

from accounts.models import Sanction, User
from accounts.visitors import visitor
from games.chat.views import chat_context
from games.live.polling import table_poll
from games.lobby import rematch
from games.matches import handovers, seating, snapshots
from games.models import Match, RatingChange, RatingEntry, Seat, SeatRequest
from games.rules import in_order
from games.table import scenes, updates
from games.table.board import Player, move_list
from games.table.scenes import Scene
from games.table.words import CARD_NAMES
from khouki_site.common import lanes
from khouki_site.common.addresses import absolute_url
from khouki_site.common.admission import served_by
from khouki_site.common.lanes import Priority


@served_by(lanes.REQUESTS, Priority.RECONNECT)
@require_safe
def page(request: HttpRequest, code: str) -> HttpResponse:
    scene, user = _scene(code), visitor(request)
    context = {
        "live": updates.fragments(scene, user, get_language()),
        "now": updates.milliseconds(timezone.now()),
        **_panel_context(scene, user),
        **chat_context(scene.snapshot, user),
    }
    return render(request, "play/page.html", context)


@served_by(lanes.REQUESTS, Priority.POLL)
@require_safe
def poll(request: HttpRequest, code: str) -> HttpResponse:
    return table_poll(request, _scene(code))


@require_safe
def panel(request: HttpRequest, code: str) -> HttpResponse:
    return render(request, "play/personal.html", _panel_context(_scene(code), visitor(request)))


@require_safe
def moves(request: HttpRequest, code: str) -> HttpResponse:
    snapshot, context = snapshots.load(get_object_or_404(Match, code=code)), {}
    if snapshot.moved_by:
        view, players = snapshot.view(None), [Player.at(seat) for seat in snapshot.seats]
        discards = Counter(in_order(view.discard_pile))
        context = {
            "moves": move_list(view, players, snapshot.moved_by),
            "discards": [(card, CARD_NAMES[card], count) for card, count in discards.items()],
        }
    return render(request, "play/sheets.html#moves", context)


@require_safe
def qr_code(request: HttpRequest, code: str) -> HttpResponse:
    link = absolute_url(request, get_object_or_404(Match, code=code).get_absolute_url())
    picture = BytesIO()
    segno.make(link).save(picture, kind="svg", dark="#3b2418", light="#fff", omitsize=True)
    return HttpResponse(picture.getvalue(), content_type="image/svg+xml")


def _scene(code: str) -> Scene:
    return scenes.scene_of(get_object_or_404(Match, code=code))


def _panel_context(scene: Scene, user: User | None) -> dict[str, Any]:
    snapshot = scene.snapshot
    match, seat = snapshot.match, snapshot.seat_of(user)
    context: dict[str, Any] = {
        "match": match,
        "seat": seat,
        "seats": snapshot.seats,
        "host": next((other for other in snapshot.people if other.user_id == match.host_id), None),
        "has_room": len(snapshot.seats) < match.size,
        "present": scene.attendance.users,
        "blocked": set(user.blocks.values_list("blocked", flat=True)) if user else (),
    }
    if claimable := handovers.claimable(snapshot):
        asked = SeatRequest.objects.filter(seat__in=claimable).select_related("seat__user", "user")
        if user and seat:
            context["seat_requests"] = [
                request
                for request in asked.filter(refused=False)
                if handovers.may_decide(snapshot, request.seat, user)
            ]
        else:
            context["claimable"] = claimable
            context["own_request"] = user and asked.filter(user=user).last()
    if match.is_playing and not seat and not (user and user.is_registered):
        context["could_sign_in"] = any(
            one.user and one.user.is_registered for one in snapshot.seats
        )
    if user and seat and seat.departure == Seat.Departure.REMOVED:
        context["banned"] = user.sanctions.in_force().filter(kind=Sanction.Kind.BAN).exists()
    if match.is_waiting and seat:
        context["awaited"] = rematch.awaited(snapshot)
    elif match.is_waiting and user:
        context["removed"] = seating.was_removed(match, user)
    elif match.is_finished:
        context |= _result_context(match, snapshot.seats)
    return context


def _result_context(match: Match, seats: tuple[Seat, ...]) -> dict[str, Any]:
    changes = RatingChange.objects.filter(entry__match=match.pk).select_related("entry")
    by_user = {change.user_id: change for change in changes.order_by("pk")} if match.rated else {}
    annulled = any(change.entry.kind == RatingEntry.Kind.ANNULMENT for change in by_user.values())
    return {
        "standings": [
            (seat, None if annulled else by_user.get(seat.user_id or 0))
            for seat in sorted(seats, key=lambda seat: seat.place or 0)
        ],
        "winners": [seat for seat in seats if seat.place == 1],
        "annulled": annulled,
        "rematch": Match.objects.filter(previous=match.pk).select_related("host").first(),
    }
