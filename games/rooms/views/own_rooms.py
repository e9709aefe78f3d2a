"""Views that open a room, list a user's rooms, and reach one without its secret link."""

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from accounts.visitors import signed_in, user_or_new_guest, visitor
from games.lobby.views import asks_for_a_table, new_table
from games.matches import tables
from games.matches.refusals import NotAMember
from games.models import Member, Room
from games.rooms import calls, membership, selectors
from games.rooms.forms import OpeningForm
from khouki_site.common.forms import posted


def play_with_friends(request: HttpRequest) -> HttpResponse:
    """A POST opens a room, unless it asks for a public or a slow table."""
    if request.method != "POST" or asks_for_a_table(request):
        return new_table(request)
    chosen, user = posted(OpeningForm, request), user_or_new_guest(request)
    with transaction.atomic():
        if chosen["name"] and user.is_guest:
            tables.name_guest(guest=user, name=chosen["name"])
        room = membership.open_room(owner=user, ruleset=chosen["ruleset"], clock=chosen["clock"])
    return redirect(room)


@require_safe
def listed(request: HttpRequest) -> HttpResponse:
    user = visitor(request)
    return render(request, "rooms/list.html", {"rooms": selectors.own_rooms(user) if user else ()})


@require_safe
def to_room(request: HttpRequest, reference: int) -> HttpResponse:
    return redirect(_own_room(request, reference))


@require_POST
def call_the_others(request: HttpRequest, reference: int) -> HttpResponse:
    room = _own_room(request, reference)
    calls.call_the_others(room_id=room.pk, user=signed_in(request))
    return redirect(room)


def _own_room(request: HttpRequest, reference: int) -> Room:
    own = Member.objects.of(visitor(request)).filter(room__reference=reference)
    if (member := own.select_related("room").first()) is None:
        raise NotAMember
    return member.room
