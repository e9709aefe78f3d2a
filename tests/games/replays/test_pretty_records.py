"""A pretty match against a bot, from its hints to its record."""

import re
from random import Random

import pytest
from django.urls import reverse

from games.bots import Level, choose_move
from games.rules import PRETTY, Card, Play
from tests.finished import reviewed
from tests.matches import dealt, now_at, person, step
from tests.records import as_file

pytestmark = pytest.mark.django_db


def get(client, name, match):
    response = client.get(reverse(name, args=[match.code]))
    assert response.status_code == 200
    return response


def test_hints_the_result_the_record_the_fair_deal_and_the_review(client):
    client.cookies["django_language"] = "en"
    client.force_login(sara := person())
    match, rng = dealt(sara, bots=1, seed=0, ruleset=PRETTY), Random(0)
    while (table := now_at(match)).match.is_playing:
        view = table.view(table.view(None).turn)
        if view.seat == 0:
            assert client.post(reverse("hint", args=[match.code])).status_code == 200
        step(match, choose_move(Level.EASY, view, rng))
    assert (0, Play(Card.BIRD)) in table.view(None).history

    get(client, "panel", match)
    record = get(client, "record", match)
    assert (record.json()["version"], record.json()["ruleset"]) == (2, "pretty")
    opened = client.post("/replays/open/", {"record": as_file(record.content)})
    assert "data-record=" in opened.text

    fair = get(client, "fair_deal", match).text
    assert "nobody changed them" in fair
    assert re.search(r'data-order="mud .* rod beauty dash bird"', fair)

    get(client, "review", match)
    reviewed(table.match)
    assert "data-option" in get(client, "review", match).text
    get(client, "review_positions", match)
