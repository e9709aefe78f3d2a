import re

import pytest
from django.test import Client

from accounts import services as accounts
from accounts.models.user import GIVEN_AVATARS
from games.matches import snapshots, tables
from games.models import Seat
from games.rules import CLASSIC
from tests.matches import as_user, dealt, now_at, person, play_out, quick
from tests.rooms import gathered

pytestmark = pytest.mark.django_db


def hens(how_many, **fields):
    return [person(avatar="hen", **fields) for _ in range(how_many)]


def faces(match):
    return [seat.face for seat in now_at(match).seats]


def shown(html):
    return set(re.findall(r'class="face (\w+)"', html))


def test_six_who_were_given_one_face_get_six_and_every_process_agrees():
    match = dealt(*hens(6))
    cached = faces(match)
    snapshots.forget_all()
    assert faces(match) == cached == list(GIVEN_AVATARS[:6])


def test_a_quick_match_its_result_replay_list_and_rematch_tell_them_apart():
    sara, nima = hens(2)
    match = play_out(quick(sara, nima))
    table = match.get_absolute_url()
    for path in (f"{table}panel/", f"{table}replay/", "/replays/"):
        assert shown(Client().get(path).text) == {"hen", "duck"}, path
    for user in (sara, nima):
        as_user(user).post(f"{table}rematch/")
    assert faces(Seat.objects.latest("pk").match) == ["hen", "duck"]


def test_whoever_chose_a_face_keeps_it_even_if_they_choose_during_the_game():
    match = dealt(*(players := hens(3)))
    for user in players[1:]:
        accounts.set_preferences(user=user, chose_avatar=True)
    assert faces(match) == ["duck", "hen", "hen"]


def test_chat_shows_the_face_that_is_at_the_table():
    sara, nima = hens(2)
    table = dealt(sara, nima).get_absolute_url()
    as_user(nima).post(f"{table}chat/", {"phrase": "laugh"})
    assert shown(as_user(sara).get(f"{table}chat/").text) == {"duck"}


def test_a_companion_of_an_earlier_release_loses_an_insulting_face():
    match = tables.play_on_one_phone(user=hens(1)[0], names=["Sara", "Nima"], ruleset=CLASSIC)
    Seat.objects.filter(user=None).update(avatar="donkey")
    snapshots.forget_all()
    assert faces(match) == ["hen", "duck"]


def test_a_room_tells_its_people_apart():
    room = gathered(*(players := hens(3)))
    assert shown(as_user(players[0]).get(room.get_absolute_url()).text) >= {"hen", "duck", "cat"}
