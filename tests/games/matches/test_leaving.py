from datetime import timedelta

import pytest
from django.utils import timezone

from games.lobby.quick_match import queue
from games.matches import leaving, tables, turns
from games.matches.cooldowns import MustWait
from games.matches.endings import places
from games.matches.refusals import HasLeft
from games.models import Seat
from games.rules import CLASSIC
from khouki_site.common.refusals import NotAllowed
from tests.matches import dealt, idle_move, now_at, people, person, play_out, quick, run_out, step

pytestmark = pytest.mark.django_db


def result(match):
    snapshot = now_at(match)
    return snapshot.match.end_reason, [seat.place for seat in snapshot.seats]


@pytest.mark.parametrize("rival", ["person", "bot"])
def test_with_two_seats_resigning_is_a_final_loss(rival):
    user = person()
    match = dealt(user, person()) if rival == "person" else dealt(user, bots=1)
    leaving.resign(match_id=match.pk, user=user)
    assert result(match) == ("left", [2, 1])


def test_with_more_seats_a_bot_plays_on_and_the_leaver_comes_last():
    users = people(3)
    match = dealt(*users)
    leaving.resign(match_id=match.pk, user=users[0])
    with pytest.raises(HasLeft):
        turns.make_move(match_id=match.pk, user=users[0], number=0, move=idle_move(match))
    play_out(match)
    assert set(now_at(match).moved_by[::3]) == {"bot"}
    assert result(match)[1][0] == 3


def test_whoever_comes_back_to_a_friendly_match_has_not_left():
    users = people(3)
    match = dealt(*users)
    leaving.resign(match_id=match.pk, user=users[0])
    leaving.come_back(match_id=match.pk, user=users[0])
    play_out(match)
    assert sorted(result(match)[1]) == [1, 2, 2]
    assert [event.kind for event in match.events.all()] == ["left", "returned", "ended"]


def test_there_is_no_coming_back_to_a_quick_match():
    users = people(3)
    match = quick(*users)
    leaving.resign(match_id=match.pk, user=users[0])
    with pytest.raises(NotAllowed):
        leaving.come_back(match_id=match.pk, user=users[0])


def test_when_every_person_has_left_the_match_is_abandoned():
    users = people(2)
    match = dealt(*users, bots=1)
    for user in users:
        leaving.resign(match_id=match.pk, user=user)
    assert result(match) == ("abandoned", [None] * 3)


@pytest.mark.parametrize(
    ("left_at_minute", "winner", "expected"),
    [
        ([None, None, None], 1, [2, 1, 2]),
        ([5, None, None, 2, None], 4, [4, 2, 2, 5, 1]),
        ([5, None, None, 2], 3, [3, 1, 1, 4]),
    ],
    ids=["nobody left", "the earliest leaver is last", "a seat that was left wins"],
)
def test_places(left_at_minute, winner, expected):
    seats = [
        Seat(pk=index, left_at=minute and timezone.now() + timedelta(minutes=minute))
        for index, minute in enumerate(left_at_minute)
    ]
    assert places(seats, seats[winner]) == expected


def walk_out(user, **table):
    leaving.resign(match_id=dealt(user, person(), **table).pk, user=user)


def test_leaving_public_matches_again_and_again_brings_a_growing_wait(time_machine):
    time_machine.move_to(timezone.now(), tick=False)
    user = person()
    for _ in range(2):
        walk_out(user, public=True)
    for minutes in ("۱۰", "۲۰", "۴۰"):
        walk_out(user, public=True)
        with pytest.raises(MustWait, match=f"ترک کرده‌ای.* {minutes} دقیقه"):
            queue.search(user=user)
        with pytest.raises(MustWait):
            dealt(person(), user, public=True)
        assert tables.play_bot(user=user, ruleset=CLASSIC).is_playing
        time_machine.shift(timedelta(minutes=int(minutes)))
    time_machine.shift(timedelta(days=7))
    walk_out(user, public=True)
    queue.search(user=user)


def test_leaving_private_tables_or_bots_lets_nobody_down():
    user = person()
    for _ in range(3):
        walk_out(user)
        leaving.resign(match_id=dealt(user, bots=1, public=True).pk, user=user)
    assert queue.search(user=user) is None


@pytest.mark.parametrize(("unharmed", "excused"), [(2, True), (12, False)])
def test_an_outage_that_drops_many_tables_counts_against_nobody(unharmed, excused):
    matches = [dealt(*people(2), public=True, clock=15) for _ in range(3 + unharmed)]
    for match in matches[:3]:
        for _ in range(2):
            run_out(match)
            step(match, idle_move(match))
        run_out(match)
    assert [match.events.get(kind="left").excused for match in matches[:3]] == [excused] * 3


def test_resigning_twice_is_refused_and_changes_nothing():
    users = people(3)
    match = dealt(*users)
    leaving.resign(match_id=match.pk, user=users[1])
    version = now_at(match).match.version
    with pytest.raises(HasLeft):
        leaving.resign(match_id=match.pk, user=users[1])
    assert now_at(match).match.version == version
