"""The page's figures against made-up sites whose true values are known."""

from datetime import date, datetime, timedelta
from random import Random

import pytest
from django.db import connection
from django.utils import timezone

from accounts import user_data
from accounts.models import User
from accounts.services import create_guest
from games.demo import scene
from games.figures import counting
from games.figures.models import Day
from games.matches import leaving, tables
from games.models import Match, Origin, Seat
from games.models.time_controls import DAY as SLOW_CLOCK
from games.moderation.models import Action
from games.rules import CLASSIC
from tests.games.figures.reading import numbers, page
from tests.games.moderation.scenes import decide, moderator, quarrel, sanctioned
from tests.matches import dealt, people, play_out, quick, run_out, step, waiting
from tests.queries import steps_for
from tests.servers import eventually

pytestmark = pytest.mark.django_db
SATURDAY = date(2026, 11, 7)


def day(number):
    return SATURDAY + timedelta(days=number)


def moment(number, time="12:00"):
    return datetime.fromisoformat(f"{day(number)} {time}+03:30")


@pytest.fixture
def on(time_machine):
    return lambda *when: time_machine.move_to(moment(*when), tick=False)


def resigned(*users, **table):
    leaving.resign(match_id=dealt(*users, **table).pk, user=users[0])


def stored(when, *users, origin=Origin.TABLE, departure=""):
    match = Match.objects.create(
        state="finished", origin=origin, size=2, started_at=when, ended_at=when, changed_at=when
    )
    for index, user in enumerate(users):
        Seat.objects.create(match=match, index=index, user=user, departure=departure)


def test_a_site_played_through_its_own_services(on):
    on(0, "00:00")
    (ava, bita, cyrus, dara, idle), guest = people(5), create_guest()
    play_out(quick(ava, bita))
    scene.keep_bots_playing()  # Bots alone are no match,
    waiting(idle)  # and neither is a table that is never dealt.
    on(0, "23:59")
    over_midnight = dealt(ava, guest)
    on(1, "00:01")  # Still the day before in UTC.
    leaving.resign(match_id=over_midnight.pk, user=guest)
    resigned(ava, cyrus)
    slow = dealt(dara, cyrus, clock=3 * SLOW_CLOCK)
    on(2)
    step(slow)  # Dara's move.
    unattended = dealt(bita, guest, clock=30)
    while Match.objects.get(pk=unattended.pk).is_playing:
        run_out(unattended)
    on(7)
    run_out(slow)  # The clock moves for Cyrus, who is not back.
    tables.play_on_one_phone(user=bita, names=["Bita", "Mum"], ruleset=CLASSIC)
    on(8)
    resigned(bita, dara)
    user_data.delete_account(user=ava)
    on(9)

    graphs = page()
    assert numbers(graphs["players"]) == {
        day(0): [0, 3],
        day(1): [1, 2],
        day(2): [3, 0],
        day(7): [1, 0],
        day(8): [2, 0],
    }
    assert numbers(graphs["back_after_1"]) == {day(0): [33], day(1): [50]}
    assert numbers(graphs["back_after_7"]) == {day(0): [33], day(1): [50]}
    assert graphs["back_after_1"].summary == "New players who came back: 2 of 5 (40%)"
    assert numbers(graphs["matches"]) == {
        day(0): [1, 1, 0, 0, 0, 0],
        day(1): [0, 1, 0, 0, 0, 1],
        day(2): [0, 1, 0, 0, 0, 0],
        day(7): [0, 0, 0, 0, 1, 0],
        day(8): [0, 1, 0, 0, 0, 0],
    }
    assert numbers(graphs["endings"]) == {
        day(0): [0, 0, 1],
        day(1): [0, 2, 0],
        day(2): [1, 0, 0],
        day(8): [0, 1, 0],
    }
    assert numbers(page("week")["players"]) == {day(0): [0, 5], day(7): [2, 0]}


def test_a_crowd_whose_every_visit_is_known(on):
    rng, days = Random(18), range(24)
    users = User.objects.bulk_create(User(username=f"visitor{n}") for n in range(80))
    visits = {}
    for user in users:
        first = rng.choice(days)
        visits[user] = {first} | {later for later in days[first:] if rng.random() < 0.3}
        for number in sorted(visits[user]) * rng.randint(1, 2):
            stored(moment(number, rng.choice(["00:00", "03:29", "23:59"])), user)
    on(len(days))

    for by, length in (("day", 1), ("week", 7)):
        truth = {name: {} for name in ("players", "back_after_1", "back_after_7")}
        for start in days[::length]:
            span = set(days[start : start + length])
            new = [seen for seen in visits.values() if min(seen) in span]
            here = sum(bool(seen & span) for seen in visits.values())
            truth["players"][day(start)] = [here - len(new), len(new)]
            for gap in (1, 7):
                known = [min(seen) + gap in seen for seen in new if min(seen) + gap in days]
                if any(known):
                    truth[f"back_after_{gap}"][day(start)] = [round(100 * sum(known) / len(known))]
        graphs = page(by)
        assert {name: numbers(graphs[name]) for name in truth} == truth
        assert all(truth.values())


def test_a_share_is_blank_until_its_day_is_over(on):
    stored(moment(0), *people(2))
    on(2)
    graphs = page()
    assert graphs["back_after_1"].rows[-2:] == [(day(0), [0]), (day(1), [None])]
    assert graphs["back_after_7"].rows[-2] == (day(0), [None])


def test_every_origin_is_drawn_and_a_player_who_did_not_come_is_not(on):
    sara, absent = people(2)
    for origin in Origin:
        stored(moment(0), sara, origin=origin)
    stored(moment(0), absent, origin=Origin.TOURNAMENT, departure=Seat.Departure.NO_SHOW)
    stored(moment(1), absent)
    on(2)

    graphs = page()
    assert sum(numbers(graphs["matches"])[day(0)]) == len(Origin)
    assert numbers(graphs["players"]) == {day(0): [0, 1], day(1): [0, 1]}


@pytest.mark.django_db(transaction=True)
def test_a_server_counts_the_days_that_it_missed(serve):
    stored(timezone.now() - timedelta(days=3), *people(2))
    serve()
    eventually(Day.objects.filter(new_players=2, back_after_1=0).exists)


def test_an_empty_site_has_a_page_too():
    assert [numbers(graph) for graph in page("week").values()] == [{}] * 7


def test_the_bars_are_stacked_to_the_scale_of_the_axis(on):
    users = people(3)
    stored(moment(0), users[0])
    stored(moment(1), *users)
    on(2)

    graph = page()["players"]
    assert graph.levels == (4, 2, 0)
    assert dict(graph.paths()) == {
        "blue": "M96.79 75.00h2.86v25.00H96.79z",
        "yellow": "M93.21 75.00h2.86v25.00H93.21zM96.79 25.00h2.86v50.00H96.79z",
    }


def test_days_counted_while_the_clock_was_ahead_are_counted_again(on):
    [sara] = people(1)
    stored(moment(0), sara)
    on(5)
    counting.catch_up()
    on(1)
    counting.catch_up()
    stored(timezone.now(), sara)
    on(2)

    assert numbers(page()["back_after_1"]) == {day(0): [100]}
    assert Day.objects.count() == 2


@pytest.mark.skipif(connection.vendor != "sqlite", reason="It counts the steps of SQLite's engine.")
def test_counting_a_day_does_not_walk_the_sites_history(on):
    users = people(2)
    stored(moment(-1), *users)
    stored(moment(0), *users)
    on(0)
    counting.catch_up()
    on(1)
    before = steps_for(counting.count_next_day)

    Day.objects.filter(date=day(0)).delete()
    for _ in range(300):
        stored(moment(-100), *users)

    assert steps_for(counting.count_next_day) - before < 300
    assert Day.objects.get(date=day(0)).returning_players == 2


def test_nobody_who_was_banned_or_deleted_during_a_match_has_stayed(on):
    on(0)
    sanctioned(dealt(*people(2)).seats.first().user, Action.BAN)
    user_data.delete_account(user=dealt(*people(2)).seats.first().user)
    goes_on = dealt(*people(3))
    sanctioned(goes_on.seats.first().user, Action.BAN)
    play_out(goes_on)
    decide(moderator(), quarrel(), Action.BAN, repairs=[Action.END_MATCH])
    on(1)

    assert numbers(page()["endings"]) == {day(0): [3, 0, 0]}
