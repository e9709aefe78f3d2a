import json
import re
from datetime import timedelta

import pytest
from django.utils import timezone

from accounts import user_data
from accounts.sanctions import Sanctioned
from accounts.services import set_blocked
from games.friends import invitations
from games.friends.models import RoomInvitation
from games.inbox.models import Notification
from games.models import Match, PlaceRequest, Room
from games.models.time_controls import DAY
from games.moderation.models import Action
from games.rooms import hosting, membership, places, set_up
from khouki_site.common.refusals import TooFast
from tests import rooms
from tests.friends import befriend, invited_to_a_room, invited_to_a_table, played, told
from tests.games.moderation.scenes import sanctioned
from tests.matches import in_english, people, person, race, waiting

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def sara():
    return person("Sara")


@pytest.fixture
def nima(sara):
    return befriend(sara, person("Nima"))


@pytest.fixture
def family(sara):
    return rooms.gathered(sara, rooms.guest("Aunt"))


def invite_into(room, host, player):
    return in_english(host).post(f"/r/{room.code}/invitations/{player.pk}/send/")


def answer(room, user, how="accept", **fields):
    return in_english(user).post(f"/rooms/{how}/{room.reference}/", fields)


def seen(user, place):
    return in_english(user).get(place if isinstance(place, str) else place.get_absolute_url()).text


def inside(room):
    return {member.user for member in rooms.roster(room).users}


def kept(room):
    return {member.user for member in rooms.roster(room).invited}


def later(time_machine, **time):
    time_machine.move_to(timezone.now() + timedelta(**time))


def test_one_tap_keeps_a_seat_in_a_room_and_accepting_deals_nothing(sara, nima):
    opened = in_english(sara).post(f"/friends/{nima.pk}/invite/")
    room = Room.objects.get()
    assert (opened.url, kept(room), told(nima)) == (room.get_absolute_url(), {nima}, ["invitation"])
    assert "no answer yet" in seen(sara, room)
    assert "Nima" not in seen(person(), room)

    assert [answer(room, nima).url for _ in range(2)] == [opened.url] * 2

    assert (inside(room), told(nima), Match.objects.exists()) == ({sara, nima}, [], False)
    assert told(sara) == ["invitation_accepted"]
    assert in_english(sara).get(sara.inbox.get().url).url == opened.url


def test_nothing_gives_the_code_away_before_the_invitation_is_accepted(sara, nima, family):
    invite_into(family, sara, nima)
    stored = str(list(Notification.objects.values()))
    download = json.dumps(user_data.download(user=nima, absolute_url=str), default=str)
    assert family.code not in stored + download + seen(nima, "/inbox/") + seen(nima, "/")
    assert in_english(nima).get(family.members_url).status_code == 403
    assert answer(family, person()).status_code == 409


def test_friends_come_back_to_their_room_of_two_and_never_to_the_familys(
    sara, nima, family, time_machine
):
    membership.enter(room_id=family.pk, user=nima)
    alone = rooms.gathered(sara)  # Its link may be in the family's group.
    room = invited_to_a_room(sara, nima)
    assert room not in (family, alone)
    answer(room, nima, "decline")
    assert invited_to_a_room(sara, nima) == room
    answer(room, nima)
    rooms.played(room, sara)

    later(time_machine, days=20)
    user_data.clear_old_rows()
    assert (invited_to_a_room(nima, sara), told(sara)) == (room, ["invitation"])
    membership.enter(room_id=room.pk, user=person())
    assert invited_to_a_room(sara, nima) != room


def test_someone_who_is_no_friend_gets_a_fresh_room_each_time(sara, family):
    played(sara, opponent := person())
    assert opponent.username not in seen(sara, family)
    assert invite_into(family, sara, opponent).status_code == 403
    first = invited_to_a_room(sara, opponent)
    assert invited_to_a_room(sara, opponent) == first  # A double tap.
    answer(first, opponent)
    rooms.played(first, sara)
    assert invited_to_a_room(sara, opponent) not in (first, family)
    assert in_english(sara).post(f"/friends/{person().pk}/invite/").status_code == 403


@pytest.mark.parametrize("meet", [befriend, played])
def test_two_who_invite_each_other_at_once_get_one_room(meet):
    meet(*(pair := people(2)))
    given = race(*[lambda: invited_to_a_room(*pair), lambda: invited_to_a_room(*pair[::-1])] * 2)
    room = Room.objects.get()
    assert (given, inside(room), room.match) == ([room] * 4, set(pair), None)


def test_two_who_invite_each_other_from_their_own_rooms_do_not_swap_them(sara, nima):
    saras, nimas = rooms.gathered(sara), rooms.gathered(nima)
    invite_into(saras, sara, nima)
    invite_into(nimas, nima, sara)
    assert (answer(saras, nima).status_code, answer(nimas, sara).status_code) == (302, 409)
    assert (kept(nimas), told(sara)) == (set(), [])


def test_inviting_back_never_seats_me_for_a_game_that_i_was_not_shown(sara, nima):
    slow = invited_to_a_table(nima, sara, waiting(nima, clock=3 * DAY))
    room = invited_to_a_room(nima, sara)
    set_up.set_terms(room_id=room.pk, user=nima, ruleset="pretty", clock=15)
    assert invited_to_a_room(sara, nima) == room
    assert (inside(room), slow.seats.count()) == ({nima}, 1)
    assert "15 seconds a move" in seen(sara, room)


def test_the_line_shows_the_terms_as_they_are_and_a_stale_one_seats_nobody(sara, nima):
    def button():
        return re.search(r'name="terms" value="(.+?)"', seen(nima, "/inbox/"))[1]

    room = invited_to_a_room(sara, nima)
    stale = button()
    set_up.set_terms(room_id=room.pk, user=sara, ruleset="pretty", clock=15)
    assert "Pretty pigs, 15 seconds a move" in seen(nima, "/inbox/")

    assert "has just been changed" in answer(room, nima, terms=stale).text
    assert (inside(room), told(nima)) == ({sara}, ["invitation"])
    answer(room, nima, terms=button())
    assert inside(room) == {sara, nima}


def test_a_kept_seat_opens_a_locked_room_and_counts_towards_the_twelve(sara, nima):
    room = rooms.gathered(sara, *people(membership.MOST_IN_AN_EVENING - 2))
    invite_into(room, sara, nima)
    with pytest.raises(membership.RoomFull):
        membership.enter(room_id=room.pk, user=person())
    assert "room is full" in invite_into(room, sara, befriend(sara)).text
    hosting.set_locked(room_id=room.pk, user=sara, locked=True)
    answer(room, nima)
    assert nima in inside(room)


def test_only_someone_who_may_host_invites_and_frees_a_seat(sara, nima):
    room = rooms.gathered(sara, cousin := person())
    friend = befriend(cousin)
    invite_into(room, sara, nima)
    assert 'data-action="invite"' not in seen(cousin, room)
    for user in (cousin, person()):
        assert invite_into(room, user, friend).status_code == 403
        free = in_english(user).post(f"/r/{room.code}/invitations/{nima.pk}/free/")
        assert free.status_code == 403
    rooms.go(room, sara)
    invite_into(room, cousin, friend)
    assert kept(room) == {nima, friend}


ENDINGS = {
    "declined": lambda room, host, player: answer(room, player, "decline"),
    "freed": lambda room, host, player: in_english(host).post(
        f"/r/{room.code}/invitations/{player.pk}/free/"
    ),
    "new link": lambda room, host, _: hosting.renew_link(
        room_id=room.pk, user=host, code_seen=room.code
    ),
    "host left": lambda room, host, _: membership.leave(room_id=room.pk, user=host),
    "host blocks": lambda _, host, player: set_blocked(user=host, other=player, blocked=True),
    "host banned": lambda _, host, __: sanctioned(host, Action.BAN),
    "host deleted": lambda _, host, __: user_data.delete_account(user=host),
    "expired": None,
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_an_invitation_that_has_ended_keeps_no_seat_and_opens_no_door(
    sara, nima, family, ending, time_machine
):
    invite_into(family, sara, nima)
    if end := ENDINGS[ending]:
        end(family, sara, nima)
    else:
        later(time_machine, minutes=16)
    assert (kept(family), told(nima)) == (set(), [])
    assert "no longer open" in answer(family, nima).text


def test_a_closed_room_lets_nobody_in_and_is_not_used_again(sara, nima):
    room = invited_to_a_room(sara, nima)
    Room.objects.update(closed_at=timezone.now())
    assert "closed this room" in answer(room, nima).text
    assert invited_to_a_room(sara, nima) != room


def test_the_host_sees_a_decline_and_cannot_ask_again_and_again(sara, nima):
    for _ in range(invitations.INVITATIONS_TO_ONE.count):
        answer(room := invited_to_a_room(sara, nima), nima, "decline")
    assert (">declined<" in seen(sara, room), told(sara)) == (True, ["invitation_declined"])
    with pytest.raises(TooFast):
        invited_to_a_room(sara, nima)


def test_a_removed_member_comes_back_only_when_the_host_lets_them(sara, nima):
    answer(room := invited_to_a_room(sara, nima), nima)
    member_id = rooms.member(room, nima).pk
    hosting.remove(room_id=room.pk, user=sara, member_id=member_id)
    assert (answer(room, nima).status_code, told(sara)) == (409, [])
    assert 'data-action="invite"' not in seen(sara, room)
    assert "Let them back first" in invite_into(room, sara, nima).text
    assert invited_to_a_room(sara, nima) != room

    hosting.readmit(room_id=room.pk, user=sara, member_id=member_id)
    invite_into(room, sara, nima)
    assert answer(room, nima).status_code == 302


def test_a_blocked_host_sees_only_that_there_is_no_answer_until_the_block_is_lifted(sara, nima):
    room = invited_to_a_room(sara, nima)
    set_blocked(user=nima, other=sara, blocked=True)
    assert (told(nima), "no answer yet" in seen(sara, room)) == ([], True)
    assert answer(room, nima).status_code == 403
    set_blocked(user=nima, other=sara, blocked=False)
    assert told(nima) == ["invitation"]


def test_nobody_is_called_to_a_room_with_someone_who_blocked_them(sara, nima):
    room = rooms.gathered(sara, cousin := person())
    set_blocked(user=cousin, other=nima, blocked=True)
    invite_into(room, sara, nima)
    assert (told(nima), answer(room, nima).status_code) == ([], 403)


def test_a_banned_player_neither_invites_nor_is_called_and_a_muted_one_invites_friends(sara, nima):
    played(sara, opponent := person())
    sanctioned(nima, Action.BAN)
    sanctioned(sara, Action.MUTE)
    room = invited_to_a_room(sara, nima)
    assert ("invitation" in told(nima), answer(room, nima).status_code) == (False, 403)
    for pair in ((nima, sara), (sara, opponent)):
        with pytest.raises(Sanctioned):
            invited_to_a_room(*pair)


def test_a_guest_whose_name_is_taken_is_led_to_the_room_to_pick_another(sara, family):
    befriend(sara, namesake := rooms.guest("Aunt"))
    invite_into(family, sara, namesake)
    assert answer(family, namesake).url == family.get_absolute_url()
    assert 'name="name"' in seen(namesake, family)


def test_invitations_follow_a_guest_into_an_account():
    guest, sara = rooms.guest("Kian"), person()
    host, friend, blocked, blocker = (befriend(guest) for _ in range(4))
    set_blocked(user=sara, other=blocked, blocked=True)
    set_blocked(user=blocker, other=sara, blocked=True)
    hosts, unwanted = invited_to_a_room(host, guest), invited_to_a_room(blocked, guest)
    own, unanswered = invited_to_a_room(guest, friend), invited_to_a_room(guest, blocker)

    user_data.carry_over(guest=guest, user=sara)

    assert [kept(room) for room in (hosts, unwanted, unanswered)] == [{sara}, set(), {blocker}]
    assert (sara.inbox.get().sender, friend.inbox.get().sender, told(blocker)) == (host, sara, [])
    answer(hosts, sara)
    answer(own, friend)
    assert (inside(hosts), inside(own)) == ({host, sara}, {sara, friend})


def test_an_invitation_goes_when_its_sender_hands_their_place_over():
    guest = rooms.guest("Kian")
    room = invited_to_a_room(guest, friend := befriend(guest))
    places.ask(room_id=room.pk, user=rooms.guest(""), member_id=rooms.member(room, guest).pk)
    places.decide(
        room_id=room.pk, user=guest, request_id=PlaceRequest.objects.get().pk, approve=True
    )
    assert (kept(room), told(friend)) == (set(), [])


def test_it_is_in_the_download_and_goes_with_the_account_or_with_time(sara, nima, time_machine):
    room = invited_to_a_room(sara, nima)
    [line] = user_data.download(user=nima, absolute_url=str)["invitations"]
    assert (line["from"], line["to"]) == ("Sara", "Nima")
    user_data.delete_account(user=nima)
    assert (kept(room), RoomInvitation.objects.exists()) == (set(), False)

    invited_to_a_room(sara, befriend(sara))
    later(time_machine, days=8)
    user_data.clear_old_rows()
    assert not RoomInvitation.objects.exists()
