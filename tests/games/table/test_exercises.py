import json
import re
from dataclasses import replace

import pytest
from django.template.loader import render_to_string

from games.matches.refusals import AgainstTheRules
from games.rules import CLASSIC, Card, Pig, Play, View, move_to_json
from games.table.board import Player
from games.table.exercises import Exercise, NotAMove, RatedMove

MUD, WASH = Play(Card.MUD, 1, 0), Play(Card.WASH, 0, 1)
VIEW = View(
    seat=1,
    hand=(Card.MUD, Card.WASH, Card.ROD),
    pigs=((Pig(), Pig(dirty=True)), (Pig(), Pig())),
    draw_pile=9,
    discard_pile=(Card.RAIN,),
    history=(),
    turn=1,
    ruleset=CLASSIC,
)
EXERCISE = Exercise(VIEW, [Player("<b>Nima", "cow"), Player("Sara", "hen")])


def marked(html, mark):
    return re.findall(rf'data-pig="([\d-]+)"[^>]* data-{mark}', html)


def verdict(**judgement):
    return render_to_string("table/verdict.html", EXERCISE.verdict_context(**judgement))


def test_every_legal_move_can_be_posted():
    for move in VIEW.legal:
        assert EXERCISE.posted_move(json.dumps(move_to_json(move))) == move


@pytest.mark.parametrize("text", [None, "", "[]", "{", "[" * 200, '{"play": "rain"}' + " " * 200])
def test_anything_else_is_not_a_move(text):
    with pytest.raises(NotAMove):
        EXERCISE.posted_move(text)


@pytest.mark.parametrize(
    "move",
    [
        {"play": "rain"},
        {"exchange": ["mud", "mud"]},
        {"play": "mud", "target": [0, 0]},
        {"play": "mud", "target": [-1, 0]},
    ],
)
def test_an_illegal_move_is_refused(move):
    with pytest.raises(AgainstTheRules):
        EXERCISE.posted_move(json.dumps(move))


def test_the_question_has_a_hand_to_play_and_no_marks():
    table = EXERCISE.page_context()["table"]
    assert re.findall(r'data-card="(\w+)" data-playable', table) == ["mud", "wash"]
    assert marked(table, "better") == marked(table, "instead") == []


@pytest.mark.parametrize(("size", "seat", "after"), [(2, 1, []), (3, 1, ["2"]), (4, 3, ["0"])])
def test_among_several_rivals_the_next_to_play_is_marked(size, seat, after):
    view = replace(VIEW, seat=seat, turn=seat, pigs=((Pig(), Pig()),) * size)
    table = Exercise(view, [Player("Sara", "hen")] * size).page_context()["table"]
    assert (
        re.findall(r'id="n(\d)"><bdi translate="no">Sara</bdi></span><small data-next', table)
        == after
    )


def test_a_wrong_move_is_shown_beside_the_best():
    html = verdict(made=RatedMove(MUD, 0.31), best=RatedMove(WASH, 0.448), right=False)
    assert (marked(html, "better"), marked(html, "instead")) == (["0-1"], ["1-0"])
    assert "۳۱" in html
    assert "۴۵" in html
    assert "<b>Nima" not in html
    assert "data-card" not in html


def test_the_best_move_can_stay_a_secret():
    html = verdict(made=RatedMove(MUD), best=None, right=False)
    assert marked(html, "better") == []
    assert "wash" not in html


def test_a_right_move_is_marked_on_the_pig_that_was_chosen():
    html = verdict(made=RatedMove(Play(Card.MUD, 1, 1)), best=RatedMove(MUD), right=True)
    assert (marked(html, "better"), marked(html, "instead")) == (["1-1"], [])
