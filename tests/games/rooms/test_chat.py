import pytest

from accounts import services as accounts
from accounts.models import BlockedWord, Sanction
from games.chat import services as chat
from games.rooms import membership
from tests.matches import as_user, in_english, people, person
from tests.rooms import deal, gathered, grow_older, guest, played, ready

pytestmark = pytest.mark.django_db
NUMBER = "زنگ بزن ۰۹۱۲ ۳۴۵ ۶۷۸۹"


def say(room, user, **fields):
    return in_english(user).post(f"{room.get_absolute_url()}chat/", fields)


def heard(room, user):
    return [line.text or line.phrase for line in chat.readable(place=room, user=user)]


def test_one_chat_runs_through_the_evening_and_those_without_a_seat_take_part():
    *players, watcher = people(3)
    room = gathered(*players)
    say(room, players[0], text="before")
    match = played(room, players[0])
    ready(room, *players)
    membership.enter(room_id=room.pk, user=watcher)
    say(room, watcher, phrase="laugh")
    say(room, watcher, text="during")

    assert heard(room, players[1]) == ["came", "before", "came", "laugh", "during"]
    assert as_user(players[0]).post(f"/m/{match.code}/chat/", {"text": "x"}).status_code == 403


def test_a_newcomer_is_announced_and_sees_no_earlier_chat_and_a_visitor_none(client):
    room = gathered(host := person())
    say(room, host, text="our address")
    accounts.set_preferences(user=host, chat="off")

    membership.enter(room_id=room.pk, user=(newcomer := guest("Nima")))

    assert heard(room, host) == heard(room, newcomer) == ["came"]
    for part in ("", "chat/"):
        for browser in (client, as_user(newcomer), as_user(person())):
            assert "our address" not in browser.get(f"{room.get_absolute_url()}{part}").text
    assert say(room, person(), phrase="hello").status_code == 403
    assert say(room, newcomer, phrase="came").status_code == 400


def test_a_guest_types_after_a_game_in_this_room_and_not_in_another():
    host, nima = person(), guest("Nima")
    room, other_room = gathered(host, nima), gathered(host, nima)
    deal(other_room, host)
    assert "After your first game" in say(room, nima, text="hi").text
    assert say(room, nima, phrase="hello").status_code == 200

    played(room, host)

    assert say(room, nima, text="hi").status_code == 200
    assert say(other_room, nima, text="hi").status_code == 403


def test_contact_details_are_refused_from_and_to_anyone_new():
    users = people(2)
    played(room := gathered(*users), users[0])
    assert "no phone numbers" in say(room, users[0], text=NUMBER).text
    grow_older(room, days=2)
    assert say(room, users[0], text=NUMBER).status_code == 200

    membership.enter(room_id=room.pk, user=(newcomer := person()))

    assert [say(room, user, text=NUMBER).status_code for user in (users[0], newcomer)] == [403, 403]


def test_the_word_list_and_a_mute_hold():
    BlockedWord.objects.create(word="badword")
    host, muted = people(2)
    room = gathered(host, muted)
    Sanction.objects.create(user=muted, kind=Sanction.Kind.MUTE, reason="spam")

    assert say(room, host, text="a badword").status_code == 403
    assert say(room, muted, phrase="hello").status_code == 403
