"""Who is dealt into a room's games, and when."""

from datetime import timedelta

import pytest
from django.utils import timezone

from games.bots import Level
from games.matches import clocks
from games.matches.refusals import NotHost
from games.models import Match, Member, Room, Seat
from games.rooms import dealing, membership, set_up
from games.rules import PRETTY
from khouki_site.common.refusals import Refused
from tests.matches import (
    as_user,
    be_present,
    now_at,
    on_turn,
    people,
    person,
    play_out,
    race,
    run_out,
)
from tests.rooms import (
    ban,
    come,
    deal,
    fresh,
    gathered,
    go,
    grow_older,
    guest,
    lose,
    member,
    played,
    ready,
)

pytestmark = pytest.mark.django_db


def seated(match):
    return [seat.user or seat.name for seat in now_at(match).seats]


def test_seats_grow_as_people_come_and_those_left_out_are_first_next_time():
    users = people(9)
    room = gathered(*users)

    assert seated(played(room, users[0])) == users[:6]
    assert seated(ready(room, *users[:6])) == users[:3] + users[6:]


def test_the_ruleset_sets_the_number_of_seats():
    users = people(6)
    room = gathered(*users)
    set_up.set_terms(room_id=room.pk, user=users[0], ruleset="pretty", clock=15)

    match = deal(room, users[0])

    assert (match.size, match.rules, match.clock) == (4, PRETTY, 15)


def test_someone_who_is_ready_but_absent_is_not_dealt_in():
    host, *others = people(3)
    room = gathered(host, *others)
    go(room, host)  # To paste the link into a messenger.

    assert seated(deal(room, others[0])) == others


def test_only_the_host_deals_the_first_game():
    host, other = people(2)
    room = gathered(host, other)

    assert ready(room, host, other) is None
    with pytest.raises(NotHost):
        deal(room, other)


def test_an_idle_host_does_not_hold_up_the_first_game_for_ever():
    host, *others = people(3)
    waiting, next_week = gathered(host, *others), gathered(host)
    grow_older(waiting, minutes=6)
    grow_older(next_week, days=7)
    for user in others:
        membership.enter(room_id=next_week.pk, user=user)

    assert seated(deal(waiting, others[0])) == [host, *others]
    assert seated(deal(next_week, others[0])) == others


def test_one_person_is_not_enough():
    room = gathered(host := person())

    with pytest.raises(Refused):
        deal(room, host)


def test_a_deal_is_refused_if_someone_has_gone_since_the_page_showed_them():
    host, *others = people(3)
    room = gathered(host, *others)
    go(room, others[0])

    with pytest.raises(Refused):
        dealing.start(room_id=room.pk, user=host, seats_seen=3)


def test_the_last_ready_deals_the_next_game():
    users = people(3)
    first = played(room := gathered(*users), users[0])

    assert ready(room, *users[:2]) == first
    assert seated(ready(room, users[2])) == users
    assert fresh(room).games == 2


def test_someone_who_goes_without_answering_holds_nobody_up():
    users = people(3)
    first = played(room := gathered(*users), users[0])
    ready(room, *users[:2])

    dealing.go_on(room_id=room.pk, user=users[0])
    assert fresh(room).match == first

    go(room, users[2])
    dealing.go_on(room_id=room.pk, user=users[0])
    assert seated(fresh(room).match) == users[:2]


def test_someone_who_only_watches_holds_nobody_up():
    users = people(3)
    played(room := gathered(*users), users[0])
    dealing.answer(room_id=room.pk, user=users[0], wish=Member.Wish.WATCH)

    assert seated(ready(room, *users[1:])) == users[1:]


def test_an_idle_host_holds_the_others_up_only_for_a_while():
    host, *others = people(3)
    played(room := gathered(host, *others), host)
    ready(room, *others)

    with pytest.raises(NotHost):
        deal(room, others[0])
    grow_older(room, minutes=1)
    assert seated(deal(room, others[0])) == others


def test_a_second_tap_on_ready_does_not_answer_for_the_game_after():
    users = people(2)
    played(room := gathered(*users), users[0])
    for user in (*users, users[1]):
        dealing.answer(room_id=room.pk, user=user, wish=Member.Wish.PLAY, games_seen=1)

    assert (fresh(room).games, member(room, users[1]).wish) == (2, "")


def test_being_ready_last_week_does_not_count():
    host, *others = people(3)
    room = gathered(host, *others)
    grow_older(room, days=7)
    membership.enter(room_id=room.pk, user=others[0])

    assert seated(deal(room, host)) == [host, others[0]]


def test_a_banned_member_is_not_dealt_in():
    users = people(3)
    room = gathered(*users)
    ban(users[2])

    assert seated(deal(room, users[0])) == users[:2]


def test_a_bot_gives_its_seat_to_a_person():
    users = people(6)
    room = gathered(*users[:5])
    for seen in (0, 0):  # A double tap.
        set_up.add_bot(room_id=room.pk, user=users[0], level=Level.EASY, bots_seen=seen)
    assert room.members.exclude(bot="").count() == 1
    assert now_at(played(room, users[0])).seats[5].bot == "easy"

    membership.enter(room_id=room.pk, user=users[5])
    assert seated(ready(room, *users[:5])) == users


def test_people_on_one_phone_play_together_and_the_youngest_goes_first_once():
    host, other = people(2)
    room = gathered(host, other)
    set_up.add_companion(room_id=room.pk, user=other, name="Nilu")
    nilu = room.members.get(given_name="Nilu")
    set_up.mark_youngest(room_id=room.pk, user=host, member_id=nilu.pk, marked=True)

    match = deal(room, host)

    assert seated(match) == [host, other, "Nilu"]
    assert now_at(match).holder_of(on_turn(match)).user == other
    assert on_turn(match).name == "Nilu"
    assert not room.members.filter(youngest=True).exists()


def test_a_guest_has_a_mark_only_beside_an_account_of_the_same_name():
    room = gathered(host := person("Sara"), guest("sara"), guest("Nima"))

    names = [seat.name for seat in now_at(deal(room, host)).seats]

    assert names == ["Sara", "sara (مهمان)", "Nima"]


def test_a_bot_keeps_the_seat_of_an_absent_player_when_asked_once():
    users = people(3)
    match = deal(room := gathered(*users), users[0])
    absent = on_turn(match)
    asker = next(user for user in users if user != absent.user)
    be_present(absent.user, match)  # A tab out of view.
    go(room, absent.user)
    grow_older(room, minutes=3)

    clocks.move_for_idle_player(match_id=match.pk, user=asker, number=0)

    assert Seat.objects.get(pk=absent.pk).played_by_bot


def test_a_game_that_everyone_has_left_can_be_ended_by_whoever_comes():
    *players, late = people(3)
    match = deal(room := gathered(*players), players[0])
    membership.enter(room_id=room.pk, user=late)
    come(room, late)
    go(room, *players)
    come(room, late)
    be_present(players[0], match)  # A tab out of view.
    with pytest.raises(Refused, match="هنوز"):
        dealing.end_deserted_game(room_id=room.pk, user=late)

    grow_older(room, minutes=1)
    dealing.end_deserted_game(room_id=room.pk, user=late)

    assert now_at(match).match.end_reason == Match.EndReason.ABANDONED


def test_next_friday_the_link_does_not_show_a_game_left_unfinished():
    users = people(2)
    match = deal(room := gathered(*users), users[0])
    assert match.deadline < timezone.now() + timedelta(hours=5)
    grow_older(room, hours=5)

    run_out(match)

    assert fresh(room).match_on_show is None


@pytest.mark.django_db(transaction=True)
def test_twelve_who_come_at_once_and_are_ready_at_once_get_one_room_and_one_deal():
    host, *others = users = people(13)
    room = gathered(host)

    outcomes = race(*(lambda u=user: membership.enter(room_id=room.pk, user=u) for user in others))

    assert [type(outcome) for outcome in outcomes if outcome] == [membership.RoomFull]
    inside = [user for user in users if room.members.filter(user=user).exists()]
    come(room, *inside[1:])
    assert race(*[lambda: dealing.start(room_id=room.pk, user=host)] * 3) == [None] * 3
    play_out(fresh(room).match)

    def tap_ready(user):
        return lambda: dealing.answer(room_id=room.pk, user=user, wish="play", games_seen=1)

    assert race(*map(tap_ready, inside)) == [None] * 12
    assert (Room.objects.count(), Match.objects.count(), fresh(room).games) == (1, 2, 2)
    assert set(room.members.values_list("last_game", flat=True)) == {1, 2}


def test_leaving_the_room_resigns_its_game():
    users = people(2)
    match = deal(room := gathered(*users), users[0])

    membership.leave(room_id=room.pk, user=users[0])

    assert [seat.place for seat in now_at(match).seats] == [2, 1]
    assert (fresh(room).owner, member(room, users[1]).wins) == (users[1], 1)
    assert fresh(room).played_at == now_at(match).match.ended_at


def test_a_rooms_game_has_no_rematch_of_its_own():
    users = people(2)
    match = deal(room := gathered(*users), users[0])
    lose(room, users[0])

    as_user(users[0]).post(f"/m/{match.code}/rematch/")

    assert Match.objects.count() == 1
