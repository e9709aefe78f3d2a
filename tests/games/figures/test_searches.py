from datetime import date, timedelta

import pytest

from accounts import user_data
from accounts.services import create_guest
from games.figures.models import Searches
from games.lobby.quick_match import pairing, queue
from tests.games.figures.reading import numbers, page
from tests.matches import dealt, people, person, race

pytestmark = pytest.mark.django_db(transaction=True)
TODAY = date(2026, 11, 7)


@pytest.fixture(autouse=True)
def wait(time_machine):
    time_machine.move_to("2026-11-07 12:00 +03:30", tick=False)
    return lambda seconds: time_machine.shift(timedelta(seconds=seconds))


def test_waits_and_every_way_to_find_nobody(wait):
    for seconds in (10, 30, 110):  # The first of each pair waits this long, and the second 6 s.
        first, second = people(2)
        queue.search(user=first)
        wait(seconds - 6)
        queue.search(user=second)
        wait(6)
        queue.renew(user=first)
        queue.renew(user=second)
        pairing.pair_waiting()
        queue.cancel(user=first)  # Too late: it has a match.
    cancels, _closes, sits_down, tries_again = searchers = people(4)
    for user in searchers:
        queue.search(user=user)
    queue.cancel(user=cancels)
    queue.cancel(user=cancels)
    dealt(sits_down, person())
    wait(30)
    queue.search(user=tries_again)
    wait(300)
    queue.clear_old_tickets()  # The page that was closed, and the second try.
    wait(86_400)

    graphs = page()
    assert numbers(graphs["searches"]) == {TODAY: [4, 1, 1, 5]}
    assert numbers(graphs["waits"]) == {TODAY: [(10 + 30 + 110 + 3 * 6) / 6]}
    assert graphs["searches"].summary == "Searches that found nobody: 5 of 11 (45%)"


def test_a_search_that_goes_on_has_not_ended():
    guest = create_guest()
    for size in (None, None, 3):
        queue.search(user=guest, size=size)
    user_data.carry_over(guest=guest, user=person())

    assert not Searches.objects.exists()


def test_searches_that_end_at_once_are_each_counted_once():
    users = people(3)
    for user in users:
        queue.search(user=user)

    race(*(lambda user=user: queue.cancel(user=user) for user in users * 2))

    assert Searches.objects.get().count == 3
