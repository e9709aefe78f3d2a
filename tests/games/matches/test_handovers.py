from datetime import timedelta

import pytest
from django.utils import timezone

from accounts import user_data
from accounts.models import User
from accounts.services import create_guest, set_preferences
from games.matches import handovers, presence, tables, turns
from games.matches.refusals import NotSeated
from games.models import SeatRequest
from games.rules import CLASSIC
from khouki_site.common.refusals import NotAllowed, Refused
from tests.matches import dealt, idle_move, now_at, people, person, quick

pytestmark = pytest.mark.django_db


def ask(match, index):
    newcomer = create_guest()
    handovers.ask_for_seat(match_id=match.pk, user=newcomer, seat_id=now_at(match).seats[index].pk)
    return SeatRequest.objects.get(user=newcomer)


def answer(request, user, approve=True):
    handovers.decide(
        match_id=request.seat.match_id, user=user, request_id=request.pk, approve=approve
    )


def test_the_host_alone_gives_a_guest_their_seat_back():
    (host, other), guest = people(2), create_guest(name="سارا")
    match = dealt(host, guest, other)
    request = ask(match, 1)
    for user in (other, request.user):
        with pytest.raises(NotAllowed):
            answer(request, user)
    assert now_at(match).seat_of(request.user) is None
    answer(request, host)
    seat = now_at(match).seats[1]
    assert (seat.user, seat.name) == (request.user, "سارا (مهمان)")


def test_another_player_vouches_for_a_host_and_the_old_browser_loses_the_seat():
    host, other = create_guest(name="سارا"), person()
    match = dealt(host, other)
    request = ask(match, 0)
    answer(request, other)
    assert now_at(match).match.host == request.user
    with pytest.raises(NotSeated):
        turns.make_move(match_id=match.pk, user=host, number=0, move=idle_move(match))


def test_after_a_no_it_takes_a_new_request():
    host, guest = person(), create_guest(name="سارا")
    match = dealt(host, guest)
    request = ask(match, 1)
    answer(request, host, approve=False)
    with pytest.raises(Refused):
        answer(request, host)
    assert now_at(match).seats[1].user == guest
    handovers.ask_for_seat(match_id=match.pk, user=request.user, seat_id=request.seat_id)
    answer(SeatRequest.objects.get(), host)
    assert now_at(match).seats[1].user == request.user


def test_a_public_tables_host_cannot_give_away_a_connected_seat():
    host, guest = person(), create_guest(name="سارا")
    match = dealt(host, guest, public=True)
    request = ask(match, 1)
    presence.sign_on(worker="w")
    presence.report(worker="w", places={match.pk: presence.Attendance(frozenset([guest.pk]))})
    with pytest.raises(NotAllowed):
        answer(request, host)


def test_a_guest_cannot_switch_on_strangers_typing():
    with pytest.raises(NotAllowed):
        set_preferences(user=create_guest(), chat="all")


def test_nobody_asks_for_an_accounts_seat_or_one_among_strangers():
    for match in (dealt(*people(2)), quick(create_guest(), create_guest())):
        with pytest.raises(NotAllowed):
            ask(match, 1)


def test_guests_who_never_played_are_cleared_away(time_machine):
    _idle, player, member = create_guest(), create_guest(), person()
    tables.play_bot(user=player, ruleset=CLASSIC)
    time_machine.move_to(timezone.now() + timedelta(days=3))
    newcomer = create_guest()
    user_data.clear_old_rows()
    assert set(User.objects.all()) == {player, member, newcomer}
