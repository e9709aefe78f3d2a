import json
import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone
from django.utils.html import escape

from accounts.models import Sanction, User
from accounts.services import create_guest
from accounts.visitors import NEW_GUESTS
from games.chat import services as chat
from games.lobby import rematch
from games.matches import leaving, tables
from games.models import ChatMessage, Match
from games.play.urls import at_a_table
from games.rules import move_to_json
from tests.matches import (
    PASSWORD,
    advance,
    as_user,
    dealt,
    idle_move,
    now_at,
    people,
    person,
    waiting,
)

pytestmark = pytest.mark.django_db
HTMX = {"HX-Request": "true"}


def test_one_tap_makes_a_guest_and_deals_a_hand_against_the_easy_bot(client):
    page = client.post("/play/bot/", follow=True).text
    assert (page.count("data-card="), page.count("data-pig=")) == (3, 10)
    assert [seat.bot for seat in Match.objects.get().seats.all()] == ["", "easy"]


def test_a_visitors_mute_stays_when_they_become_a_guest(client):
    client.cookies["sound"] = "false"
    client.post("/play/bot/")
    assert not User.objects.get().sound


def test_a_poll_with_an_outdated_cookie_does_not_wipe_the_one_that_replaced_it(client):
    client.cookies["sessionid"] = "replacedamomentago"
    assert "sessionid" not in client.get("/lobby/").cookies


def test_a_classroom_can_play_from_one_address_but_guests_are_limited():
    assert {Client().post("/play/bot/").status_code for _ in range(40)} == {302}
    for _ in range(NEW_GUESTS.count - 40):
        NEW_GUESTS.increment("127.0.0.1")
    assert Client().post("/play/bot/").status_code == 429
    assert User.objects.count() == 40


@pytest.mark.parametrize(
    ("fields", "clock"),
    [
        ({"public": "on"}, 30),
        ({"public": "on", "clock": "۶۰"}, 60),
        ({"public": "on", "clock": "15"}, 15),
    ],
)
def test_a_table_gets_the_chosen_clock_or_the_usual_one(fields, clock):
    as_user(person()).post("/play/friends/", {"size": "٤", **fields})
    assert Match.objects.values_list("size", "clock").get() == (4, clock)


@pytest.mark.parametrize("fields", [{"size": "7"}, {"size": "2", "clock": "5"}, {"name": "<b>"}])
def test_a_table_that_makes_no_sense_gets_a_message(client, fields):
    asked = {"name": "سارا", "size": "2", "public": "on", **fields}
    answer = client.post("/play/friends/", asked)
    [[error]] = answer.context["form"].errors.values()
    assert escape(error) in answer.text
    assert not User.objects.exists()


def test_an_invitation_has_a_link_preview_and_a_qr_code(client):
    link = waiting(person("سارا")).get_absolute_url()
    page = client.get(link).text
    assert 'property="og:title" content="سارا تو را به بازی خوکی دعوت کرده"' in page
    assert re.search(r'og:image" content="http://testserver/static/art/preview\.\w+\.png"', page)
    assert "<svg" in client.get(f"{link}qr.svg").text


def test_a_move_can_be_posted_and_a_stale_one_gets_the_reason_and_the_table():
    users = people(2)
    match, client = dealt(*users), as_user(users[0])
    message = {"message": json.dumps({"number": 0, "move": move_to_json(idle_move(match))})}
    first, second = (client.post(f"/m/{match.code}/move/", message, headers=HTMX) for _ in "12")
    assert (first.status_code, second.status_code) == (200, 409)
    assert second.text.startswith('<p id="refusal">بازی در این فاصله جلو رفته')
    assert 'data-move="1"' in first.text
    assert 'data-move="1"' in second.text


def test_polling_sends_the_table_only_when_it_has_changed(client):
    match = dealt(*people(2))
    poll = f"/m/{match.code}/poll/"
    have = {"have": client.get(poll)["X-Digest"]}
    assert client.get(poll, have).status_code == 204
    advance(match, 1)
    assert 'data-move="1"' in client.get(poll, have).text


def test_an_update_holds_the_last_five_moves_and_the_list_holds_all(client):
    match = dealt(*people(2))
    advance(match, 12)
    assert client.get(f"/m/{match.code}/poll/").text.count("data-play=") == 5
    assert client.get(f"/m/{match.code}/moves/").text.count("data-play=") == 12


@pytest.mark.parametrize("signed_in", [True, False])
@pytest.mark.parametrize("make", [waiting, dealt])
def test_a_spectator_can_do_nothing(signed_in, make):
    match = make(*people(2), public=True)
    client = as_user(person()) if signed_in else Client()
    fields = {"phrase": "hello", "number": 0, "name": "سارا", "approve": "yes"}
    fields["message"] = json.dumps({"number": 0, "move": {"play": "rain"}})
    for route in at_a_table:
        path = re.sub("<.*>", str(now_at(match).seats[0].pk), str(route.pattern))
        assert 400 <= client.post(f"/m/{match.code}/{path}", fields).status_code < 500, path
    assert now_at(match).match.version == match.version


@pytest.mark.types("{owner}")
def test_names_and_chat_stay_text():
    users = people(2)
    User.objects.filter(pk=users[0].pk).update(username='<img src="x">{owner}')
    match, client = waiting(*users), as_user(users[0])
    said = '\u202e<img src="x"> https://example.com'
    client.post(f"/m/{match.code}/chat/", {"text": said})
    playing = dealt(*users)
    advance(playing, 6)
    for path in ("/", match.get_absolute_url(), playing.get_absolute_url()):
        page = client.get(path).text
        assert "&lt;img" in page
        assert not re.search('<img src="x|\u202e|href="https://example', page)


def sign_in(browser, user):
    browser.post("/accounts/login/", {"username": user.name, "password": PASSWORD})


def test_a_guest_who_signs_in_keeps_the_seats_that_the_account_does_not_face():
    guest, (account, other) = create_guest(name="سارا"), people(2)
    playing, hosted, against_self = dealt(guest, other), waiting(guest), dealt(guest, account)

    sign_in(browser := as_user(guest), account)

    assert browser.get(playing.get_absolute_url()).text.count("data-card=") == 3
    assert now_at(hosted).match.host == account
    assert [seat.user for seat in now_at(against_self).seats] == [guest, account]


def sanction(user, kind):
    Sanction.objects.create(user=user, kind=kind, reason="Not kind")


def leave_three_matches(user):
    for _ in range(3):
        leaving.resign(match_id=dealt(user, person(), public=True).pk, user=user)


OBSTACLES = {
    "a ban": lambda guest, account, other: sanction(account, Sanction.Kind.BAN),
    "a mute": lambda guest, account, other: sanction(guest, Sanction.Kind.MUTE),
    "a wait": lambda guest, account, other: leave_three_matches(account),
    "a blocked guest": lambda guest, account, other: other.blocks.create(blocked=guest),
    "a blocked account": lambda guest, account, other: other.blocks.create(blocked=account),
}


@pytest.mark.parametrize("obstacle", OBSTACLES)
def test_signing_in_at_a_table_is_no_way_around(obstacle):
    guest, (account, other) = create_guest(name="سارا"), people(2)
    match = dealt(other, guest, public=True)
    OBSTACLES[obstacle](guest, account, other)
    sign_in(as_user(guest), account)
    assert now_at(match).seats[1].user == guest


def test_a_guest_who_signs_in_at_a_rematch_does_not_wait_for_themselves():
    guest, (account, other) = create_guest(name="سارا"), people(2)
    match = dealt(guest, other)
    leaving.resign(match_id=match.pk, user=other)
    again = rematch.rematch(match_id=match.pk, user=guest)
    sign_in(as_user(guest), account)
    assert [seat.user for seat, _ in rematch.awaited(now_at(again))] == [other]


def test_a_banned_player_is_offered_no_way_back_until_the_ban_ends():
    users = people(3)
    match, browser = dealt(*users), as_user(users[0])
    sanction(users[0], Sanction.Kind.BAN)
    leaving.leave_everything(user=users[0])
    assert "come-back" not in browser.get(match.get_absolute_url()).text
    Sanction.objects.update(lifted_at=timezone.now())
    assert "come-back" in browser.get(match.get_absolute_url()).text


def test_whoever_the_host_removes_is_told_and_not_invited_again():
    host, other = people(2)
    match = waiting(host, other)
    tables.remove(match_id=match.pk, user=host, seat_id=now_at(match).seats[1].pk)
    page = as_user(other).get(match.get_absolute_url()).text
    assert ('id="removed"' in page, 'id="join"' in page) == (True, False)


def test_only_new_chat_lines_pop_up():
    users = people(2)
    match = dealt(*users)
    old, _ = (chat.say_phrase(place=match, user=user, phrase="hello") for user in users)
    ChatMessage.objects.filter(pk=old.pk).update(at=old.at - timedelta(minutes=1))
    lines = re.findall(r'<li id="line-[^>]*>', as_user(users[0]).get(f"/m/{match.code}/chat/").text)
    assert ["data-fresh" in line for line in lines] == [False, True]
