from datetime import timedelta

import pytest
from django.utils import timezone

from games.matches import clocks, leaving, tables
from games.matches.clocks import NotDue
from games.matches.refusals import HasLeft, NotSeated, StaleMove
from games.rules import CLASSIC
from tests.matches import dealt, idle_move, now_at, on_turn, people, person, quick, step

pytestmark = pytest.mark.django_db


@pytest.fixture
def wait(time_machine):
    """Lets seconds pass, and then the timekeeper look at a match."""
    time_machine.move_to(timezone.now().replace(microsecond=0), tick=False)

    def wait(seconds, match=None):
        time_machine.shift(seconds)
        if match:
            clocks.serve_deadline(match_id=match.pk)

    return wait


def seconds_left(match):
    return (now_at(match).match.deadline - timezone.now()).total_seconds()


def in_time(match):
    step(match, idle_move(match))


@pytest.mark.parametrize("clock", [15, 30, 60])
def test_when_time_runs_out_the_bot_makes_that_one_move(wait, clock):
    match = dealt(*people(2), clock=clock)
    wait(clock - 1, match)
    assert now_at(match).moved_by == ()
    wait(1, match)
    wait(0, match)  # A doubled timer.
    in_time(match)
    assert now_at(match).moved_by == ("clock", "")
    assert (on_turn(match).index, seconds_left(match)) == (0, clock)


def test_from_the_third_timeout_the_clock_is_ten_seconds_until_three_moves_in_time(wait):
    match, allowed = dealt(*people(2), clock=30), []
    for late in [True, True, False, True, False, False, False, True, False]:
        allowed.append(seconds_left(match))
        wait(allowed[-1], match) if late else in_time(match)
        in_time(match)
    assert allowed == [30, 30, 30, 30, 10, 10, 10, 30, 10]


def test_after_three_timeouts_in_a_row_a_player_has_left(wait):
    match = dealt(*people(2), clock=15)
    for _ in range(2):
        wait(15, match)
        in_time(match)
    assert now_at(match).match.is_playing
    wait(15, match)
    ended = now_at(match)
    assert (ended.match.end_reason, [seat.place for seat in ended.seats]) == ("left", [2, 1])


def test_a_match_against_bots_alone_never_has_a_clock(wait):
    assert dealt(person(), bots=2, clock=15).clock is None
    assert tables.play_bot(user=person(), ruleset=CLASSIC).clock is None


def test_a_bot_pauses_before_it_moves(wait, settings):
    settings.BOT_PAUSE = 2
    match = dealt(person(), bots=1)
    in_time(match)
    wait(1, match)
    assert now_at(match).match.move_count == 1
    wait(1, match)
    assert now_at(match).moved_by == ("", "")


def test_time_that_the_server_was_down_is_charged_to_nobody(wait):
    match = dealt(*people(2), clock=30)
    for _ in range(10):
        clocks.beat_pulse()
        wait(1)
    wait(600)
    for _timekeeper in range(2):
        clocks.beat_pulse()
    wait(0, match)
    assert (now_at(match).moved_by, seconds_left(match)) == ((), 21)


def test_without_a_clock_another_player_may_let_the_bot_move_after_two_minutes(wait):
    idler, other, stranger = people(3)
    match = dealt(idler, other)

    def ask(user, number=0):
        clocks.move_for_idle_player(match_id=match.pk, user=user, number=number)

    wait(119)
    with pytest.raises(NotDue):
        ask(other)
    wait(1)
    for user, refusal in [(idler, NotDue), (stranger, NotSeated)]:
        with pytest.raises(refusal):
            ask(user)
    ask(other)
    with pytest.raises(StaleMove):
        ask(other)
    assert now_at(match).moved_by == ("bot",)


def test_someone_who_has_left_cannot_hurry_the_others(wait):
    users = people(3)
    match = dealt(*users)
    leaving.resign(match_id=match.pk, user=users[2])
    wait(120)
    with pytest.raises(HasLeft):
        clocks.move_for_idle_player(match_id=match.pk, user=users[2], number=0)


def test_a_match_in_which_nobody_moves_for_a_week_is_abandoned(wait):
    match = dealt(*people(2))
    wait(timedelta(days=7, seconds=-1), match)
    assert now_at(match).match.is_playing
    wait(1, match)
    ended = now_at(match)
    assert (ended.match.end_reason, [seat.place for seat in ended.seats]) == (
        "abandoned",
        [None] * 2,
    )


@pytest.mark.parametrize(("moves", "ending"), [(0, "abandoned"), (1, "abandoned"), (2, "")])
def test_missing_ones_very_first_move_abandons_a_quick_match_unrated(wait, moves, ending):
    match = quick(*people(2))
    for _ in range(moves):
        in_time(match)
    wait(30, match)
    assert now_at(match).match.end_reason == ending
    assert not match.rating_entries.exists()


def test_leaving_and_coming_back_does_not_wind_the_clock_up(wait):
    users = people(3)
    match = dealt(*users, clock=30)
    wait(20)
    leaving.resign(match_id=match.pk, user=users[0])
    leaving.come_back(match_id=match.pk, user=users[0])
    assert seconds_left(match) == 10
