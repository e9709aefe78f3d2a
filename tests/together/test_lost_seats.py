"""Whoever loses a seat without choosing to is told so, until they have it again."""

from datetime import timedelta

import pytest
from django.utils import timezone, translation

from accounts import user_data
from accounts.services import create_guest, set_blocked
from games.inbox.selectors import lines_of
from games.matches import handovers, leaving, tables
from games.models import Match, SeatRequest
from games.models.time_controls import DAY
from tests.matches import (
    dealt,
    idle_move,
    in_english,
    on_turn,
    people,
    person,
    run_out,
    step,
    waiting,
)

pytestmark = pytest.mark.django_db


def news(user):
    with translation.override("en"):
        return [line.text for line in lines_of(user)]


def test_a_player_put_out_of_a_slow_match_is_told_in_the_inbox_and_at_home():
    sara, *others = people(3)
    match = dealt(sara, *others, clock=DAY)
    while not match.seats.get(user=sara).has_left:
        if on_turn(match).user == sara:
            Match.objects.update(turn_started_at=timezone.now() - timedelta(days=2))
            run_out(match)
        else:
            step(match, idle_move(match))

    assert news(sara) == ["Your time ran out, so you lost your seat in a match."]
    assert "A bot has your seat" in in_english(sara).get("/").text
    assert "A bot has your seat" not in in_english(others[1]).get("/").text
    leaving.come_back(match_id=match.pk, user=sara)
    assert news(sara) == []


def test_a_removal_is_told_until_the_player_sits_down_again():
    sara, nima = people(2)
    table = waiting(sara, nima)
    tables.remove(match_id=table.pk, user=sara, seat_id=table.seats.last().pk)
    assert news(nima) == ["The host removed you from a table."]
    tables.readmit(match_id=table.pk, user=sara, removed_id=nima.pk)
    tables.join(match_id=table.pk, user=nima)
    assert news(nima) == []


def test_a_block_by_the_host_reads_as_any_removal():
    sara, nima = people(2)
    waiting(sara, nima)
    set_blocked(user=sara, other=nima, blocked=True)
    assert news(nima) == ["The host removed you from a table."]


def test_everyone_at_a_table_that_closes_is_told():
    users = people(2)
    run_out(waiting(*users))
    for user in users:
        assert news(user) == ["Your table was closed, because nobody dealt the cards."]


def test_a_guest_whose_seat_is_given_to_another_browser_is_told():
    match = dealt(host := person(), guest := create_guest(name="Ava"))
    handovers.ask_for_seat(match_id=match.pk, user=create_guest(), seat_id=match.seats.last().pk)
    asking = SeatRequest.objects.get()
    handovers.decide(match_id=match.pk, user=host, request_id=asking.pk, approve=True)
    assert news(guest) == ["Your seat at a table moved to another browser."]


def test_an_account_that_cannot_take_its_guests_seat_is_told():
    sara, nima = people(2)
    set_blocked(user=sara, other=nima, blocked=True)
    dealt(sara, guest := create_guest(name="Ava"))
    user_data.carry_over(guest=guest, user=nima)
    assert news(nima) == ["A seat that you had as a guest could not move to your account."]


def test_those_who_leave_by_choice_get_no_line():
    sara, nima, kian = people(3)
    leaving.resign(match_id=dealt(sara, nima, kian).pk, user=sara)
    tables.leave(match_id=waiting(nima, sara).pk, user=sara)
    assert news(sara) == []
