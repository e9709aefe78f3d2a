"""What is done in a room. Each action takes place in the room that its rival has set up."""

from functools import partial

from accounts import services as accounts
from games.chat import services as chat
from games.models import Member, Room
from games.moderation.models import Action, Case
from games.moderation.services import reports
from games.rooms import calls, dealing, hosting, membership, places, set_up
from games.rules import CLASSIC
from tests import rooms
from tests.games.moderation.scenes import administrator, decide
from tests.khouki_site.races.actions import by, guest
from tests.khouki_site.races.rivals import ROOM_RIVALS
from tests.matches import person

in_a_room = by(guest, ROOM_RIVALS)


def _room_of(user):
    return Room.objects.filter(members__user=user).first() or rooms.gathered(person(), user)


@in_a_room
def opening_a_room(user):
    return partial(membership.open_room, owner=user, ruleset=CLASSIC)


@in_a_room
def entering_another_room(user):
    return partial(membership.enter, room_id=rooms.gathered(person()).pk, user=user)


@in_a_room
def sitting_down_under_a_new_name(user):
    return partial(membership.enter, room_id=_room_of(user).pk, user=user, name=f"Sara {user.pk}")


@in_a_room
def the_last_ready(user):
    room = _room_of(user)
    return partial(dealing.answer, room_id=room.pk, user=room.owner, wish=Member.Wish.PLAY)


@in_a_room
def leaving_a_room(user):
    return partial(membership.leave, room_id=_room_of(user).pk, user=user)


@in_a_room
def being_removed(user):
    room = _room_of(user)
    member_id = rooms.member(room, user).pk
    return partial(hosting.remove, room_id=room.pk, user=room.owner, member_id=member_id)


@in_a_room
def being_blocked_by_the_host(user):
    return partial(accounts.set_blocked, user=_room_of(user).owner, other=user, blocked=True)


@in_a_room
def naming_a_room(user):
    rooms.go(room := _room_of(user), room.owner)  # So that the user stands in as host.
    room.members.filter(user=user).update(games=1)
    return partial(hosting.rename, room_id=room.pk, user=user, name="Fridays")


@in_a_room
def adding_a_companion(user):
    return partial(set_up.add_companion, room_id=_room_of(user).pk, user=user, name="Kian")


@in_a_room
def calling_the_others(user):
    membership.enter(room_id=(room := _room_of(user)).pk, user=(absent := person()))
    rooms.go(room, absent)
    return partial(calls.call_the_others, room_id=room.pk, user=user)


@in_a_room
def chatting_in_a_room(user):
    return partial(chat.say_phrase, place=_room_of(user), user=user, phrase="hello")


@in_a_room
def giving_up_a_place_in_a_room(user):
    member = rooms.member(room := _room_of(user), user)
    places.ask(room_id=room.pk, user=accounts.create_guest(), member_id=member.pk)
    request_id = member.requests.get().pk
    return partial(places.decide, room_id=room.pk, user=user, request_id=request_id, approve=True)


@in_a_room
def a_moderators_rename_with_a_companion(user):
    set_up.add_companion(room_id=_room_of(user).pk, user=user, name="Kian")
    return partial(decide, administrator(), user, Action.RENAME)


@in_a_room
def closing_a_room(user):
    return partial(decide, administrator(), _room_of(user), Action.CLOSE_ROOM)


@in_a_room
def a_ban_that_hides_a_rooms_message(user):
    said = chat.say_phrase(place=(room := _room_of(user)), user=user, phrase="hello")
    case = reports.report(
        reporter=room.owner, player=user, kind=Case.Kind.MESSAGE, room=room, message=said
    )
    return partial(decide, administrator(), case, Action.BAN, repairs=[Action.HIDE])
