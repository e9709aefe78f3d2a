"""Invitations to rooms, and from a room to a slow match."""

from django.http import HttpRequest

from accounts.visitors import signed_in
from games.friends import invitations, room_invitations
from games.friends.forms import RoomSlowMatchForm
from games.friends.views.actions import action, player
from games.models import Match, Room
from games.rooms.views.room import roster_at
from khouki_site.common.forms import posted


@action
def invite_to_play(request: HttpRequest, pk: int) -> Room:
    return room_invitations.invite_to_play(host=signed_in(request), player=player(pk))


@action
def invite(request: HttpRequest, code: str, pk: int) -> None:
    room = roster_at(request, code).room
    room_invitations.invite(room_id=room.pk, host=signed_in(request), player=player(pk))


@action
def free_seat(request: HttpRequest, code: str, pk: int) -> None:
    room = roster_at(request, code).room
    room_invitations.free_seat(room_id=room.pk, host=signed_in(request), player_id=pk)


@action
def accept(request: HttpRequest, reference: int) -> Room:
    user, seen = signed_in(request), request.POST.get("terms")
    return room_invitations.accept(reference=reference, user=user, terms_seen=seen)


@action
def decline(request: HttpRequest, reference: int) -> None:
    room_invitations.decline(reference=reference, user=signed_in(request))


@action
def invite_to_slow_match(request: HttpRequest, code: str) -> Match:
    host, roster = signed_in(request), roster_at(request, code)
    own = roster.require_member(host)
    chosen = posted(RoomSlowMatchForm, request, others=[one for one in roster.users if one != own])
    return invitations.invite_to_slow_match(host=host, room=roster.room, **chosen)
