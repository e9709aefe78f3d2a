"""Two players have three rated matches together in a day, and are told before a fourth."""

import re
from datetime import timedelta

import pytest

from accounts import services as accounts
from games.lobby.quick_match import pairing, queue
from games.matches import endings, leaving
from games.models import Match, RatingEntry, Ticket
from khouki_site.common import zones
from tests.games.moderation.scenes import browser_of
from tests.matches import person, quick

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def evening(time_machine):
    time_machine.move_to("2026-12-25 23:00 +03:30", tick=False)


@pytest.fixture
def pair():
    return person("Sara"), person("Nima")


def is_told(page):
    return bool(re.search(r"not rated with:\s+<bdi translate=\"no\">Nima</bdi>", page.text))


def meet(*users):
    match = quick(*users)
    for user in users[: 1 if len(users) == 2 else None]:
        leaving.resign(match_id=match.pk, user=user)
    match.events.update(excused=True)  # Or a leaver's cooldown would stop the next search.
    return match


def test_the_fourth_meeting_is_not_rated_until_the_sites_next_day(pair, time_machine):
    assert [meet(*pair).rated for _ in range(4)] == [True, True, True, False]
    assert RatingEntry.objects.count() == 3
    assert meet(pair[0], person()).rated
    assert not meet(person(), *pair).rated

    time_machine.shift(timedelta(hours=1))
    assert meet(*pair).rated


def test_a_match_with_no_result_does_not_count_and_one_still_in_play_does(pair):
    endings.end_by_moderator(match_id=quick(*pair).pk)
    meet(*pair), meet(*pair)
    third = quick(*pair, person(), person())
    for user in pair:
        leaving.resign(match_id=third.pk, user=user)
    third.events.update(excused=True)
    Match.objects.get(pk=third.pk, rated=True, state="playing")

    assert not quick(*pair).rated


def test_the_third_result_and_the_next_search_say_so(pair):
    sara, nima = pair
    browser = browser_of(sara)
    said = [is_told(browser.get(meet(nima, sara).get_absolute_url())) for _ in range(3)]
    assert said == [False, False, True]

    queue.search(user=sara)
    assert is_told(browser.get("/rules/"))
    accounts.set_blocked(user=nima, other=sara, blocked=True)
    assert is_told(browser.get("/rules/"))  # Or it would give the block away.
    accounts.set_blocked(user=sara, other=nima, blocked=True)
    assert not is_told(browser.get("/rules/"))


@pytest.mark.parametrize("zone", ["America/Toronto", "Australia/Sydney"])
def test_a_reader_abroad_is_told_by_the_sites_day(pair, time_machine, zone):
    sara, nima = pair
    browser = browser_of(sara)
    browser.cookies[zones.COOKIE] = zone
    meet(nima, sara)
    time_machine.shift(timedelta(hours=2))
    said = [is_told(browser.get(meet(nima, sara).get_absolute_url())) for _ in range(3)]
    assert said == [False, False, True]


def test_both_have_time_to_read_it_and_anyone_else_is_taken_first(pair, time_machine):
    sara, nima = pair
    for _ in range(3):
        meet(*pair)

    def paired_after(seconds):
        time_machine.shift(seconds)
        for ticket in Ticket.objects.all():
            queue.renew(user=ticket.user)
        pairing.pair_waiting()
        return {ticket.user for ticket in Ticket.objects.exclude(match=None)}

    queue.search(user=sara)
    time_machine.shift(30)
    queue.search(user=nima)
    assert paired_after(4) == set()
    queue.search(user=(stranger := person()))
    Ticket.objects.filter(user=stranger).update(points=Ticket.objects.get(user=sara).points + 390)
    assert paired_after(1) == {sara, stranger}
