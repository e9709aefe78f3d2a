"""POST actions in a room. An htmx response re-renders the viewer's own parts of the page."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from accounts.forms import GuestNameForm
from accounts.visitors import signed_in, user_or_new_guest, visitor
from games.models import Member, Room
from games.rooms import dealing, forms, hosting, membership, places, set_up
from games.rooms.views.room import personal_parts, roster_at
from khouki_site.common.forms import posted
from khouki_site.common.htmx import HtmxRequest
from khouki_site.common.limits import RateLimit
from khouki_site.common.resending import repeatable, replay_on_resubmit

ACTIONS = RateLimit("room-actions", 240, 60)


def action(act: Callable[..., str | None]) -> Callable[..., HttpResponse]:
    """Turn a function that acts on a room into a view. It may return a URL to redirect to."""

    @require_POST
    @wraps(act)
    def view(request: HtmxRequest, code: str, **arguments: Any) -> HttpResponse:
        if known := visitor(request):
            ACTIONS.hit(known.pk)
        room = roster_at(request, code).room
        destination = act(request, room, **arguments)
        # This response sets a new guest's session cookie. Cache it, so that a browser that sends
        # the POST twice gets the same cookie, and not a second guest account.
        if not known:
            return replay_on_resubmit(_go(request, room.get_absolute_url()))
        if destination or not request.htmx:
            return _go(request, destination or room.get_absolute_url())
        return personal_parts(request, code)

    return view


@action
def join(request: HttpRequest, room: Room) -> str | None:
    known = visitor(request)
    needs_name = not (known and known.own_name) or "name" in request.POST
    name = posted(GuestNameForm, request)["name"] if needs_name else ""
    # Check before creating a guest: signing them in reloads the page, which would lose any error.
    if not known:
        roster = roster_at(request, room.code)
        membership.ensure_name_is_free(roster, name)
        membership.ensure_space(roster, 1)
    membership.enter(room_id=room.pk, user=user_or_new_guest(request), name=name)
    return room.get_absolute_url() if name else None  # Reload the page if a name was given.


@action
def answer(request: HttpRequest, room: Room) -> None:
    chosen = posted(forms.WishForm, request)
    wish, seen = Member.Wish(chosen["wish"] or Member.Wish.PLAY), chosen["games_seen"]
    dealing.answer(room_id=room.pk, user=signed_in(request), wish=wish, games_seen=seen)


@action
def go_on(request: HttpRequest, room: Room) -> None:
    dealing.go_on(room_id=room.pk, user=signed_in(request))


@action
def start(request: HttpRequest, room: Room) -> None:
    dealing.start(room_id=room.pk, user=signed_in(request), **posted(forms.StartForm, request))


@action
def end_game(request: HttpRequest, room: Room) -> None:
    dealing.end_deserted_game(room_id=room.pk, user=signed_in(request))


@action
def leave(request: HttpRequest, room: Room) -> str:
    membership.leave(room_id=room.pk, user=signed_in(request))
    return "/"


@action
def set_terms(request: HttpRequest, room: Room) -> None:
    set_up.set_terms(room_id=room.pk, user=signed_in(request), **posted(forms.TermsForm, request))


@repeatable
@action
def add_bot(request: HttpRequest, room: Room) -> None:
    chosen = posted(forms.AddBotForm, request)
    level, seen = chosen["level"], chosen["bots_seen"]
    set_up.add_bot(room_id=room.pk, user=signed_in(request), level=level, bots_seen=seen)


@action
def add_companion(request: HttpRequest, room: Room) -> None:
    name = posted(GuestNameForm, request)["name"]
    set_up.add_companion(room_id=room.pk, user=signed_in(request), name=name)


@action
def mark_youngest(request: HttpRequest, room: Room, member_id: int) -> None:
    user, marked = signed_in(request), posted(forms.SwitchForm, request)["on"]
    set_up.mark_youngest(room_id=room.pk, user=user, member_id=member_id, marked=marked)


@action
def rename(request: HttpRequest, room: Room) -> None:
    name = posted(forms.RoomNameForm, request)["title"]
    hosting.rename(room_id=room.pk, user=signed_in(request), name=name)


@action
def set_locked(request: HttpRequest, room: Room) -> None:
    locked = posted(forms.SwitchForm, request)["on"]
    hosting.set_locked(room_id=room.pk, user=signed_in(request), locked=locked)


@action
def renew_link(request: HttpRequest, room: Room) -> str:
    assert request.resolver_match is not None
    seen = request.resolver_match.kwargs["code"]
    renewed = hosting.renew_link(room_id=room.pk, user=signed_in(request), code_seen=seen)
    return renewed.get_absolute_url()


@action
def remove(request: HttpRequest, room: Room, member_id: int) -> None:
    hosting.remove(room_id=room.pk, user=signed_in(request), member_id=member_id)


@action
def readmit(request: HttpRequest, room: Room, member_id: int) -> None:
    hosting.readmit(room_id=room.pk, user=signed_in(request), member_id=member_id)


@action
def ask_for_place(request: HttpRequest, room: Room, member_id: int) -> None:
    places.ask(room_id=room.pk, user=user_or_new_guest(request), member_id=member_id)


@require_POST
def knock(request: HttpRequest, code: str) -> HttpResponse:
    """Let a guest who lost their session ask the host of a locked room for their old place.

    The page that this redirects to keeps reloading until the host agrees.
    """
    room, name = get_object_or_404(Room, code=code), posted(GuestNameForm, request)["name"]
    places.ask_by_name(room_id=room.pk, user=user_or_new_guest(request), name=name)
    return redirect(f"{room.get_absolute_url()}?knocked")


@action
def answer_request(request: HttpRequest, room: Room, request_id: int) -> None:
    user, approve = signed_in(request), request.POST.get("approve") == "yes"
    places.decide(room_id=room.pk, user=user, request_id=request_id, approve=approve)


def _go(request: HtmxRequest, url: str) -> HttpResponse:
    return HttpResponseClientRedirect(url) if request.htmx else redirect(url)
