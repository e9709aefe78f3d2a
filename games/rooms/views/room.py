"""A room's page, and the parts of it that are fetched."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods, require_safe

from accounts.models import User
from accounts.visitors import visitor
from games.chat.views import say_what_was_posted
from games.live.polling import poll_response
from games.live.rooms import RoomPage
from games.models import Room
from games.rooms import membership, scores
from games.rooms.changes import RoomClosed
from games.rooms.panel import chat_context, room_context
from games.rooms.roster import Roster
from khouki_site.common.admission import leads_to_a_table, polled
from khouki_site.common.dates import milliseconds
from khouki_site.common.qr import qr_response
from khouki_site.common.refusals import NotAllowed, Refused

REPLAYS_ON_A_PAGE = 20
DOOR_RELOADS_EVERY = 5  # Seconds.


class LinkRenewed(NotAllowed):
    status = 404
    reason = _("This room has a new link. Ask its host for it.")


@leads_to_a_table
@require_safe
def page(request: HttpRequest, code: str) -> HttpResponse:
    user, room = visitor(request), get_object_or_404(Room.objects.reached_by(code))
    roster = Roster.of(room)
    if refusal := _obstacle(roster, user, code):
        playing = room.matches.filter(ended_at=None)
        if user and (own := playing.filter(seats__user=user, seats__left_at=None).first()):
            return redirect(own)  # Shut out of the room, they can still finish their match.
        return _door(request, code, refusal)
    if code != room.code or "knocked" in request.GET:
        return redirect(room)
    shown = RoomPage.of(room, code)
    context = {
        "live": shown.seen_by(user, get_language()),
        "now": milliseconds(timezone.now()),
        **room_context(roster, shown, user),
        **chat_context(roster, shown, user),
    }
    return render(request, "rooms/game.html" if shown.table else "rooms/gathering.html", context)


@polled
@require_safe
def poll(request: HttpRequest, code: str) -> HttpResponse:
    return poll_response(
        request, RoomPage.of(get_object_or_404(Room.objects.reached_by(code)), code)
    )


@require_safe
def panel(request: HttpRequest, code: str) -> HttpResponse:
    return personal_parts(request, code)


@require_http_methods(["GET", "POST"])
def talk(request: HttpRequest, code: str) -> HttpResponse:
    roster, user = roster_at(request, code), visitor(request)
    say_what_was_posted(request, roster.room)
    context = chat_context(roster, RoomPage.of(roster.room, code), user)
    return render(request, "chat/update.html", {"room": roster.room, **context})


@require_safe
def qr_code(request: HttpRequest, code: str) -> HttpResponse:
    return qr_response(request, get_object_or_404(Room, code=code).get_absolute_url())


@require_safe
def record(request: HttpRequest, code: str) -> HttpResponse:
    """The all-time scoreboard and the replays, for members."""
    roster = roster_at(request, code)
    if not roster.member_of(visitor(request)):
        return redirect(roster.room)
    finished = roster.room.matches.exclude(ended_at=None).order_by("-pk").with_seats()
    context = {
        "room": roster.room,
        "all_time": scores.of_all_time(roster),
        "page": Paginator(finished, REPLAYS_ON_A_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "rooms/record.html", context)


def roster_at(request: HttpRequest, code: str) -> Roster:
    """Find the room, or refuse a visitor who may not look in."""
    roster = Roster.of(get_object_or_404(Room.objects.reached_by(code)))
    if refusal := _obstacle(roster, visitor(request), code):
        raise refusal
    return roster


def personal_parts(request: HttpRequest, code: str) -> HttpResponse:
    """Render the parts of the room's page that differ for each viewer.

    `scene` names the current game and whether the viewer is a member. A change reloads the page.
    """
    roster, user = roster_at(request, code), visitor(request)
    shown = RoomPage.of(roster.room, code)
    context: dict[str, Any] = room_context(roster, shown, user)
    context["scene"] = shown.room.scene(user)
    return render(request, "rooms/personal.html", context)


def _door(request: HttpRequest, code: str, refusal: Refused) -> HttpResponse:
    is_locked = isinstance(refusal, membership.Locked)
    has_knocked = is_locked and "knocked" in request.GET
    context = {"reason": refusal, "code": code, "is_locked": is_locked, "has_knocked": has_knocked}
    context["has_blocked"] = isinstance(refusal, membership.HasBlocked)
    response = render(request, "rooms/door.html", context, status=refusal.status)
    if has_knocked:
        response["Refresh"] = DOOR_RELOADS_EVERY
    return response


def _obstacle(roster: Roster, user: User | None, code: str) -> Refused | None:
    if roster.room.closed_at:
        return RoomClosed()
    if roster.member_of(user):
        return None
    if code != roster.room.code and not (user and user.pk == roster.room.owner_id):
        return LinkRenewed()
    return membership.obstacle(roster, user)
