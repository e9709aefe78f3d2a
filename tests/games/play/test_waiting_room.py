"""The waiting room, seat requests and the result say what is so, and forgive a stray tap."""

import re

import pytest
from django.contrib.auth import get_user

from accounts import user_data
from accounts.models import User
from accounts.services import create_guest
from games.lobby.rematch import rematch
from games.matches import handovers, leaving, tables
from games.models import Match, SeatRequest
from games.moderation.models import Action
from tests.forms import form_at, strict_browser, twin_of
from tests.games.lobby.scenes import attend, finished
from tests.games.moderation.scenes import browser_of, sanctioned
from tests.matches import dealt, now_at, people, person, waiting

pytestmark = pytest.mark.django_db


def seen(match, user=None):
    return browser_of(user).get(match.get_absolute_url()).text


def post(match, user, path, **fields):
    return browser_of(user).post(match.get_absolute_url() + path, fields)


def test_a_connected_owner_is_asked_for_their_seat_and_the_host_only_otherwise():
    host, friend, stranger = person(), create_guest(name="Sara"), create_guest()
    match = dealt(host, friend)
    handovers.ask_for_seat(match_id=match.pk, user=stranger, seat_id=now_at(match).seats[1].pk)
    answer = f"requests/{SeatRequest.objects.get().pk}/"

    def asked():
        return ['name="approve"' in seen(match, user) for user in (host, friend)]

    assert asked() == [True, False]
    attend(match, host, friend)
    assert asked() == [False, True]
    assert "still open in another browser" in seen(match, stranger)
    assert post(match, host, answer, approve="yes").status_code == 403

    post(match, friend, answer, approve="yes")
    assert now_at(match).seats[1].user == stranger
    assert "Your seat has moved" in seen(match, friend)


def test_the_host_alone_can_undo_a_removal():
    host, sara, other = people(3)
    match = waiting(host, sara, other)
    tables.remove(match_id=match.pk, user=host, seat_id=now_at(match).seats[1].pk)
    undo = f"removed/{sara.pk}/readmit/"
    assert [undo in seen(match, user) for user in (host, other)] == [True, False]
    assert post(match, other, undo).status_code == 403
    assert post(match, sara, "join/").status_code == 403

    post(match, host, undo)
    post(match, sara, "join/")

    assert now_at(match).seat_of(sara)
    assert undo not in seen(match, host)


def test_a_second_tap_adds_no_second_bot_and_does_not_unmark_the_youngest():
    match = waiting(host := person(), size=4)
    last = re.search(r'"last_seat_id": "(\d+)"', seen(match, host))[1]
    for _ in range(2):
        post(match, host, "bots/", level="easy", last_seat_id=last)
        post(match, host, f"seats/{last}/youngest/", marked="true")
    assert [seat.youngest for seat in now_at(match).seats] == [True, False]


def test_a_deal_is_refused_if_a_seat_has_emptied_since_the_host_looked():
    host, *others = people(3)
    match = waiting(host, *others)
    tables.leave(match_id=match.pk, user=others[0])
    assert post(match, host, "start/", seats_seen=3).status_code == 409
    assert post(match, host, "start/", seats_seen=2).status_code == 302


def test_a_player_may_deal_only_while_the_host_is_offline():
    host, sara = people(2)
    match = waiting(host, sara)
    attend(match, host, sara)
    assert "The host will deal" in seen(match, sara)
    assert post(match, sara, "start/", seats_seen=2).status_code == 403

    attend(match, sara)

    page = seen(match, sara)
    assert ("The host will deal" in page, 'data-action="start"' in page) == (False, True)
    post(match, sara, "start/", seats_seen=2)
    assert now_at(match).match.is_playing


def test_an_offline_host_is_never_dealt_in_against_a_clock():
    host, sara, nima = people(3)
    match = waiting(host, sara, size=4, public=True, clock=15)
    attend(match, sara)
    assert 'data-action="start"' not in seen(match, sara)
    assert post(match, sara, "start/", seats_seen=2).status_code == 403

    tables.join(match_id=match.pk, user=nima)
    assert "Deal for the 2 of us" in seen(match, sara)
    post(match, sara, "start/", seats_seen=3)

    assert now_at(match).match.is_playing
    assert [seat.user for seat in now_at(match).seats] == [sara, nima]
    assert "began without you" in browser_of(host).get("/inbox/").text


@pytest.mark.parametrize("then", ["sends it again", "reloads"])
def test_a_new_guest_who_missed_the_answer_is_signed_in_to_their_seat(then):
    match, browser, stranger = waiting(person()), strict_browser(), strict_browser()
    here = match.get_absolute_url()
    stranger.get(here)
    form = form_at(browser, here, f"{here}join/").filled(name="Kian")
    form.send(twin_of(browser))
    form.filled(name="Kian 2").send(browser) if then == "sends it again" else browser.get(here)
    assert get_user(browser) == now_at(match).seats[1].user

    browser.post("/accounts/logout/", headers={"X-CSRFToken": browser.cookies["csrftoken"].value})
    for other in (browser, stranger):
        other.get(here)
        assert get_user(other).is_anonymous


def test_the_room_shows_its_clock_and_a_latecomer_is_told_of_the_deal():
    host, sara = people(2)
    match = waiting(host, sara, size=3, clock=60)
    assert "60 seconds a move" in browser_of().get(f"/m/{match.code}/poll/").text
    tables.start(match_id=match.pk, user=host)
    assert "The cards have been dealt" in browser_of().get(f"/m/{match.code}/panel/").text


def test_a_taken_name_makes_no_guest_and_so_no_reload():
    match = waiting(create_guest(name="Sara"))
    assert "has this name" in post(match, None, "join/", name="sara").text
    assert User.objects.count() == 1


@pytest.mark.parametrize(
    ("humans", "bots", "promise", "state"),
    [
        (1, 3, "the match ends here", Match.State.FINISHED),
        (2, 2, "You can come back", Match.State.PLAYING),
        (1, 1, "you lose this match", Match.State.FINISHED),
    ],
)
def test_resigning_does_what_the_menu_says(humans, bots, promise, state):
    match = dealt(*(users := people(humans)), bots=bots)
    assert promise in seen(match, users[0])
    leaving.resign(match_id=match.pk, user=users[0])
    assert now_at(match).match.state == state


def assert_no_rematch(match, user, reason):
    page = seen(match, user)
    assert (reason in page, 'data-action="rematch"' in page) == (True, False)
    assert reason in post(match, user, "rematch/").text


def test_whoever_missed_the_rematch_is_told():
    host, sara, late = users = people(3)
    match = finished(*users)
    rematch(match_id=match.pk, user=host)
    tables.start(match_id=rematch(match_id=match.pk, user=sara).pk, user=host)
    assert_no_rematch(match, late, "began the rematch without you")


def test_there_is_no_rematch_for_a_banned_player_or_against_a_deleted_one():
    sara, nima, kian = people(3)
    first, second = finished(sara, nima), finished(sara, kian)
    user_data.delete_account(user=nima)
    sanctioned(kian, Action.BAN)
    assert_no_rematch(first, sara, "Nobody from this match")
    assert_no_rematch(second, kian, "Not kind")


def test_an_old_result_leads_to_a_new_match_and_not_to_the_rematch_that_was_played():
    sara, nima = people(2)
    match = finished(sara, nima)
    rematch(match_id=match.pk, user=sara)
    leaving.resign(match_id=(played := rematch(match_id=match.pk, user=nima)).pk, user=nima)
    assert 'data-action="rematch"' in seen(match, sara)
    third = rematch(match_id=match.pk, user=sara)
    assert (third.is_waiting, third.previous_id) == (True, played.pk)
