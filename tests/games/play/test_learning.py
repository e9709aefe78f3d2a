import re
from random import Random

import pytest
from django.urls import reverse

from games.bots import Level, choose_move
from games.bots.sight import winning_move
from games.matches import leaving, tables
from games.play import hints
from games.rules import CLASSIC, Card, Exchange, Play
from tests.matches import dealt, idle_move, in_english, now_at, people, person, step, table_html

pytestmark = pytest.mark.django_db


def ask(client, match, user=None):
    if user:
        client.force_login(user)
    return client.post(reverse("hint", args=[match.code]), headers={"HX-Request": "true"})


def test_updates_carry_no_hints():
    table = table_html(now_at(dealt(person(), bots=1)), 0, "en")
    assert not re.search("advice|bulb", table)


def test_the_hint_is_the_experts_move_for_the_seats_view_all_through_a_match():
    sara = person()
    match = dealt(sara, bots=1)
    while (snapshot := now_at(match)).match.is_playing:
        move = None
        if (view := snapshot.view(0)).turn == 0:
            move = hints.hint(snapshot=snapshot, user=sara)
            assert move == choose_move(Level.EXPERT, view, Random(len(view.history)))
        step(match, move)
    assert snapshot.match.end_reason == "won"


@pytest.mark.parametrize(
    ("move", "marks"),
    [
        (Play(Card.WASH, 1, 2), 'data-cards="wash" data-target="1-2" data-then="play"'),
        (Play(Card.RAIN), 'data-cards="rain" data-target="" data-then="play"'),
        (
            Exchange((Card.MUD, Card.MUD)),
            'data-cards="mud mud" data-target="" data-then="exchange"',
        ),
    ],
)
def test_the_advice_names_what_to_mark_and_changes_nothing(client, monkeypatch, move, marks):
    monkeypatch.setattr(hints, "choose_move", lambda *arguments: move)
    sara = person()
    match = dealt(sara, bots=1)

    assert marks in ask(client, match, sara).text
    assert now_at(match).match.version == match.version


def test_a_hint_says_why():
    sara = person()
    match = dealt(sara, bots=1)
    while not winning_move(view := now_at(match).view(0)) or view.turn != 0:
        step(match, idle_move(match) if view.turn == 1 else None)

    assert "This is your last clean pig, so mud wins" in ask(in_english(sara), match).text


def test_with_another_person_at_the_table_there_is_no_hint_even_once_they_have_left(client):
    sara, nima = people(2)
    match = dealt(sara, nima, bots=1)
    assert ask(client, match, sara).status_code == 403

    leaving.resign(match_id=match.pk, user=nima)

    response = ask(client, match, sara)
    assert response.status_code == 403
    assert "ربات" in response.text


def test_a_spectator_gets_no_hint_which_would_show_a_card(client):
    match = dealt(person(), bots=1)
    assert ask(client, match).status_code == 403
    assert ask(client, match, person()).status_code == 403


def test_there_is_no_hint_before_the_deal_out_of_turn_or_after_the_end(client):
    sara = person()
    table = tables.open_table(host=sara, size=2, public=False, clock=None, ruleset=CLASSIC)
    assert ask(client, table, sara).status_code == 409
    step(match := dealt(sara, bots=1))
    assert ask(client, match).status_code == 409
    leaving.resign(match_id=match.pk, user=sara)
    assert ask(client, match).status_code == 409


def test_hints_are_limited_to_sixty_a_minute(client):
    sara = person()
    match = dealt(sara, bots=1)
    client.force_login(sara)
    assert [ask(client, match).status_code for _ in range(61)] == [200] * 60 + [429]
