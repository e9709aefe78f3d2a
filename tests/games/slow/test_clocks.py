from datetime import timedelta

import pytest
from django.utils import timezone

from accounts import user_data
from accounts.services import create_guest
from games.lobby.quick_match import queue
from games.matches import clocks, leaving, slow, tables
from games.matches.clocks import NotDue
from games.matches.refusals import NotHost
from games.matches.slow import TooManySlowMatches
from games.models import SLOW_CLOCKS, Match, Pulse, Ticket
from games.models.time_controls import DAY
from tests.matches import as_user, dealt, idle_move, now_at, people, person, step, waiting

pytestmark = pytest.mark.django_db
SECOND, HOUR = timedelta(seconds=1), timedelta(hours=1)


def time_left(match):
    return now_at(match).match.turn_ends_at - timezone.now()


def in_time(match):
    step(match, idle_move(match))


@pytest.fixture
def outage(wait, time_machine):
    def outage(length):
        Pulse.objects.update_or_create(pk=1, defaults={"at": timezone.now()})
        time_machine.shift(length)
        clocks.beat_pulse()

    return outage


@pytest.mark.parametrize("clock", SLOW_CLOCKS)
def test_a_timeout_is_one_bot_move_at_the_end_of_the_last_day(wait, clock):
    match = dealt(*people(2), clock=clock)
    wait(clock - 1)
    assert now_at(match).moved_by == ()
    wait(1)
    assert (now_at(match).moved_by, time_left(match)) == (("clock",), clock * SECOND)


def test_the_clock_is_never_shortened_and_three_timeouts_in_a_row_is_leaving(wait):
    match = dealt(*people(2), clock=DAY)
    for late in [True, True, False, True, True]:
        wait(DAY - 1)
        wait(1) if late else in_time(match)
        in_time(match)
    assert not now_at(match).seats[0].hurried_moves
    assert now_at(match).match.is_playing
    wait(DAY)
    ended = now_at(match)
    assert (ended.match.end_reason, [seat.place for seat in ended.seats]) == ("left", [2, 1])


def test_nobody_can_hurry_the_player_on_turn(wait):
    sara, nima = people(2)
    match = dealt(sara, nima, clock=DAY)
    wait(23 * HOUR)
    with pytest.raises(NotDue):
        clocks.move_for_idle_player(match_id=match.pk, user=nima, number=0)
    assert "data-idle-from" not in as_user(nima).get(match.get_absolute_url()).text


def test_short_outages_rewrite_no_slow_match_and_are_given_back_at_its_deadline(wait, outage):
    outage(60 * SECOND)  # Before the turn, so it is not this turn's to take.
    match, live = dealt(*people(2), clock=DAY), dealt(*people(2), clock=30)
    outage(20 * SECOND)
    assert time_left(live) == 30 * SECOND
    wait(23 * HOUR)  # The reminder gives back the first outage.
    version = now_at(match).match.version
    outage(100 * SECOND)
    assert now_at(match).match.version == version
    wait(HOUR - 100 * SECOND)
    assert (now_at(match).moved_by, time_left(match)) == ((), 100 * SECOND)
    wait(100)
    assert now_at(match).moved_by == ("clock",)


def test_a_long_outage_is_given_back_at_once_and_only_once(wait, outage):
    match = dealt(*people(2), clock=DAY)
    outage(48 * HOUR)
    assert time_left(match) == 24 * HOUR
    wait(DAY)
    assert now_at(match).moved_by == ("clock",)


def test_a_busy_server_does_not_restart_a_slow_clock(wait):
    match = dealt(*people(2), clock=DAY)
    wait(HOUR)
    assert clocks.restartable(codes=[match.code]) == []


def test_a_slow_table_waits_a_week_for_its_players(wait):
    match = waiting(person(), clock=DAY)
    wait(7 * DAY - 1)
    assert now_at(match).match.is_waiting
    wait(1)
    assert now_at(match).match.state == "closed"


def test_any_player_deals_at_a_full_slow_table_but_only_the_host_before():
    host, nima, kian = people(3)
    match = waiting(host, nima, size=3, clock=DAY)
    with pytest.raises(NotHost):
        tables.start(match_id=match.pk, user=nima)
    tables.join(match_id=match.pk, user=kian)
    tables.start(match_id=match.pk, user=nima)
    assert now_at(match).match.is_playing


def test_a_slow_deal_leaves_a_players_search_for_a_quick_match_alone():
    sara, nima = people(2)
    queue.search(user=nima)
    dealt(sara, nima, clock=DAY)
    assert Ticket.objects.filter(user=nima).exists()


def test_only_a_private_table_can_be_slow():
    client, form = as_user(person(language="en")), {"size": 2, "clock": "۲۵۹۲۰۰"}
    refused = client.post("/play/friends/", form | {"public": "on"})
    assert refused.context["form"].non_field_errors()
    assert client.post("/play/friends/", form | {"clock": 2 * DAY}).status_code == 400
    client.post("/play/friends/", form)
    assert Match.objects.get().clock == 3 * DAY


def test_slow_tables_have_a_limit_of_their_own():
    sara = person()
    opened = [waiting(sara, clock=DAY) for _ in range(slow.MOST_UNFINISHED)]
    with pytest.raises(TooManySlowMatches):
        waiting(sara, clock=DAY)
    with pytest.raises(TooManySlowMatches):
        waiting(person(), sara, clock=DAY)
    waiting(sara, clock=30)
    tables.leave(match_id=opened[0].pk, user=sara)
    waiting(sara, clock=DAY)


def test_neither_coming_back_nor_signing_in_gets_round_the_limit(monkeypatch):
    monkeypatch.setattr(slow, "MOST_UNFINISHED", 1)
    sara, guest = person(), create_guest(name="Kian")
    left = dealt(sara, *people(2), clock=DAY)
    leaving.resign(match_id=left.pk, user=sara)
    dealt(sara, person(), clock=DAY)
    with pytest.raises(TooManySlowMatches):
        leaving.come_back(match_id=left.pk, user=sara)
    guests = dealt(guest, person(), clock=DAY)
    user_data.carry_over(guest=guest, user=sara)
    assert now_at(guests).seat_of(sara) is None


def test_a_slow_table_that_is_dealt_to_one_person_and_bots_has_no_clock():
    sara = person()
    match = dealt(sara, bots=1, clock=DAY)
    assert match.clock is None
    assert as_user(sara).get(f"/m/{match.code}/deadline/").status_code == 200
