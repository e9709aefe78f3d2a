"""Template context for the parts of a room's page that are fetched for each viewer."""

from typing import Any, NamedTuple

from accounts.models import User
from games.chat.views import talk_context
from games.live.rooms import RoomPage
from games.models import CLOCKS, Member, TimeControl
from games.models.room import TARGETS
from games.models.seat import BOT_NAMES
from games.play.panel import table_context
from games.rooms import calls, dealing, hosting, membership, places, scores, set_up
from games.rooms.roster import Roster
from khouki_site.common.htmx import seconds_to_refresh

MOST_REMOVED_SHOWN = 20


class Person(NamedTuple):
    member: Member
    name: str
    state: str  # Such as "away" or "ready". templates/rooms/parts.html has each one's label.
    is_host: bool
    is_removable: bool
    yields_to_a_block: bool  # If the viewer blocks this person, this person leaves, not the viewer.


def room_context(roster: Roster, page: RoomPage, user: User | None) -> dict[str, Any]:
    own, evening = roster.member_of(user), scores.of_the_evening(roster)
    called = calls.called_to(roster.room)
    listed = roster.members + roster.invited if own else roster.members
    people = [_person(roster, member, own, called) for member in listed]
    states = {person.member.pk: person.state for person in people}
    context: dict[str, Any] = {
        **(table_context(page.table.state, user) if page.table else {}),
        "room": roster.room,
        "own": own,
        "people": people,
        # Like `people`, but without the absent members who have not come this evening.
        "gathered": [
            one for one in people if one.state != "away" or roster.has_sat_down(one.member)
        ],
        "room_host": next((person for person in people if person.is_host), None),
        "evening": evening,
        "standing": [
            (row, states.get(row.member.pk)) for row in scores.with_newcomers(roster, evening)
        ],
        "needs_name": not (user and user.own_name),
    }
    if scores.has_podium(roster):
        context["podium"] = scores.podium(evening)
    if own:
        return context | _for_a_member(roster, own)
    return context | {
        "claimable_places": [(one, roster.name_of(one)) for one in places.claimable(roster)],
        "own_place_request": _own_request(roster, user),
    }


def chat_context(roster: Roster, page: RoomPage, user: User | None) -> dict[str, Any]:
    if not (user and roster.member_of(user)):
        return {}
    seats = page.table.state.snapshot.people if page.table else []
    names = {member.user_id: roster.name_of(member) for member in roster.everyone}
    return talk_context(roster.room, user, seats=seats, names=names)


def _for_a_member(roster: Roster, own: Member) -> dict[str, Any]:
    room, asked = roster.room, places.requests_in(roster.room).filter(refused=False)
    context = {
        "wish": roster.wish_of(own),
        "own_state": _state(roster, own),
        "line_up": roster.line_up,
        "has_enough_players": roster.has_enough_players,
        "waiting_for": [
            roster.name_of(member) for member in dealing.awaited(roster) if member != own
        ],
        "has_called": bool(calls.on_their_way(roster)),
        "is_all_set": dealing.is_all_set(roster),
        "may_deal": dealing.may_deal(roster, own),
        "may_host": roster.may_host(own),
        "may_manage": roster.may_manage(own),
        "may_set_up": roster.may_set_up(own),
        "is_deserted": dealing.is_deserted(roster),
        "place_requests": [
            (one, roster.name_of(one.member))
            for one in asked
            if places.may_decide(roster, own, one)
        ],
        "bot_count": len(roster.bots),
        "may_add_bot": len(roster.bots) < set_up.MOST_BOTS,
        "on_own_phone": len(roster.on_phone_of(own)),
        "levels": BOT_NAMES,
        "clocks": [TimeControl(seconds) for seconds in CLOCKS],
        "targets": TARGETS,
    }
    if context["may_host"]:
        leavers = hosting.recent_leavers(room)
        context["leavers"] = [one for one in leavers if hosting.may_remove(roster, own, one)]
        removed = room.members.filter(status=Member.Status.REMOVED, user__is_active=True)
        context["removed_members"] = removed.select_related("user").reverse()[:MOST_REMOVED_SHOWN]
    ends, is_waiting = dealing.patience_ends(roster), not roster.is_playing
    if ends and ends > roster.now and (is_waiting or dealing.has_no_players(roster)):
        context["refresh_after"] = seconds_to_refresh(ends)
    return context


def _own_request(roster: Roster, user: User | None) -> dict[str, Any] | None:
    request = places.requests_in(roster.room).filter(user=user).last() if user else None
    if request is None:
        return None
    there = [member for member in roster.users if member.user_id in roster.connected]
    return {
        "refused": request.refused,
        "is_open": request.member in there,
        "can_be_answered": any(places.may_decide(roster, member, request) for member in there),
    }


def _person(roster: Roster, member: Member, own: Member | None, called: set[int]) -> Person:
    state = _state(roster, member)
    return Person(
        member=member,
        name=roster.name_of(member),
        state="called" if state == "away" and member.user_id in called else state,
        is_host=member == roster.host,
        is_removable=bool(own and member.is_inside and hosting.may_remove(roster, own, member)),
        yields_to_a_block=bool(own and membership.yields_to_a_block(roster, member, by=own)),
    )


def _state(roster: Roster, member: Member) -> str:
    if not member.is_inside:
        return "invited"
    if not roster.is_there(member):
        return "invited" if member.is_invited and not roster.has_sat_down(member) else "away"
    if roster.is_playing and member.last_game == roster.room.games:
        return "playing"
    if roster.wish_of(member) == Member.Wish.PLAY:
        return "ready" if member in roster.line_up or not roster.line_up else "in_line"
    return "watching" if roster.wish_of(member) else "deciding"
