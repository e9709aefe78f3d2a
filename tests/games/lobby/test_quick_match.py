from collections import Counter
from functools import partial

import pytest
from django.utils import timezone

from accounts import services as accounts
from games.lobby.quick_match import pairing, queue
from games.matches.tables import play_bot
from games.models import Match, Rating, Seat, Ticket
from games.rules import CLASSIC
from tests.matches import people, person, quick, race, waiting

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def wait(time_machine):
    """Lets seconds pass with these users' pages open, pairing each second."""
    time_machine.move_to(timezone.now(), tick=False)

    def wait(seconds, *users):
        for _ in range(seconds):
            for user in users:
                queue.renew(user=user)
            pairing.pair_waiting()
            time_machine.shift(1)

    return wait


def searching(*, points=None, size=None, user=None):
    user = user or person()
    if points:
        Rating.objects.create(user=user, points=points)
    queue.search(user=user, size=size)
    return user


def tables():
    return {frozenset(seat.user for seat in match.seats.all()) for match in Match.objects.all()}


def test_two_people_are_paired_into_a_rated_match_with_a_clock(wait):
    wait(1, searching(), searching())
    match = Match.objects.get()
    assert (match.state, match.size, match.rated, match.clock) == ("playing", 2, True, 30)


def test_near_ratings_are_preferred(wait):
    low, high, low_too, high_too = (searching(points=p) for p in (1200, 1900, 1260, 1850))
    wait(1, low, high, low_too, high_too)
    assert tables() == {frozenset([low, low_too]), frozenset([high, high_too])}


def test_the_reach_widens_until_any_two_people_play_within_ten_seconds(wait):
    users = searching(points=300), searching(points=4000)
    wait(3, *users)
    assert tables() == set()
    wait(4, *users)
    assert tables() == {frozenset(users)}


def test_a_guest_makes_the_match_unrated():
    assert not quick(person(), accounts.create_guest()).rated


def test_a_chosen_size_is_kept_and_filled_with_those_who_take_any(wait):
    three, four = searching(size=3), searching(size=4)
    wait(8, three, four)
    assert tables() == set()
    others = searching(), searching()
    wait(1, three, four, *others)
    assert tables() == {frozenset([three, *others])}


def test_nobody_is_paired_with_someone_they_blocked(wait):
    one, other = searching(), searching()
    accounts.set_blocked(user=other, other=one, blocked=True)
    wait(8, one, other)
    assert tables() == set()
    third = searching()
    wait(1, one, other, third)
    assert tables() == {frozenset([one, third])}


@pytest.mark.parametrize("goodbye", [queue.suspend, queue.cancel, None])
def test_nobody_is_paired_from_a_closed_tab(wait, goodbye):
    gone = searching()
    wait(1, gone)
    goodbye(user=gone) if goodbye else wait(3)
    wait(8, searching())
    assert tables() == set()


def test_guests_with_one_name_are_not_seated_together(wait):
    wait(8, *(searching(user=accounts.create_guest(name=name)) for name in ("علی", "علي")))
    assert tables() == set()


def test_sitting_down_with_people_ends_a_search_but_a_bot_match_does_not():
    host, friend, loner = searching(), searching(), searching()
    waiting(host, friend)
    play_bot(user=loner, ruleset=CLASSIC)
    assert Ticket.objects.get().user == loner


def test_searching_again_leads_to_the_quick_match_in_progress():
    users = people(2)
    match = quick(*users)
    assert queue.search(user=users[0]) == match
    assert not Ticket.objects.filter(match=None).exists()


def test_fifty_people_joining_at_once_are_each_seated_exactly_once(wait):
    users = people(50)

    def join(user):
        queue.search(user=user)
        queue.renew(user=user)

    def keep_pairing():
        for _ in range(10):
            pairing.pair_waiting()

    taps = [partial(join, user) for user in [*users, *users[:10]]]
    assert set(race(*taps, keep_pairing, keep_pairing)) == {None}
    wait(1, *users)
    assert Counter(Seat.objects.values_list("user", flat=True)) == {user.pk: 1 for user in users}
    assert Match.objects.playing().count() == Match.objects.count() == 25
