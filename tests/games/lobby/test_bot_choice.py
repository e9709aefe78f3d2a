import re

import pytest

from games.lobby.quick_match import queue
from games.models import Match
from tests.matches import as_user, people

pytestmark = pytest.mark.django_db


def checked_level(client):
    return re.search(r'name="level" value="(\w+)" checked', client.get("/play/options/").text)[1]


def test_a_newcomer_gets_the_easy_bot(client):
    client.post("/play/bot/")
    assert Match.objects.get().seats.last().bot == "easy"


def test_the_choice_of_bot_is_remembered(client):
    client.cookies["bot"] = "nonsense"
    assert checked_level(client) == "easy"

    client.post("/play/bot/", {"level": "expert"})
    client.post("/play/bot/")

    assert checked_level(client) == "expert"
    assert [match.seats.last().bot for match in Match.objects.all()] == ["expert", "expert"]


def test_a_bot_is_offered_at_once_only_to_someone_who_searches_alone():
    def is_offered(user):
        return "bot-meanwhile" in as_user(user).get("/").text

    sara, nima = people(2)
    queue.search(user=sara, size=3)
    assert is_offered(sara)

    queue.search(user=nima, size=3)
    queue.renew(user=nima)
    assert not is_offered(sara)
