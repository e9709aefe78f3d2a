import json

import pytest

from games.bots import Level, expert
from games.bots.protocol import BadView, answer, question
from games.rules import CLASSIC, PRETTY, Card, move_from_json
from tests.games.bots.scenes import duel, on_turn, open_games, view_as_json
from tests.games.rules.positions import DIRTY

VIEW = view_as_json(duel(mine=[DIRTY] * 4, hand=[Card.MUD, Card.BARN, Card.ROD]))
CLEAN_ROW = [[]] * 5


def answered(view, level=Level.EXPERT):
    return json.loads(answer(json.dumps(view).encode(), level))


@pytest.mark.parametrize(("ruleset", "seats"), [(CLASSIC, 2), (CLASSIC, 5), (PRETTY, 3)])
def test_the_expert_answers_a_referee_as_it_plays_at_the_table(ruleset, seats):
    for game in open_games(seats, games=2, ruleset=ruleset):
        assert json.loads(question(on_turn(game))) == view_as_json(game)
        chances = expert.chances_by_move(on_turn(game))
        assert chances[move_from_json(answered(view_as_json(game)))] == max(chances.values())


@pytest.mark.parametrize("level", Level)
def test_the_answer_is_an_entry_of_legal_just_as_it_was_given(level):
    entry = {"exchange": ["rod", "mud"], "id": 7}
    assert answered(VIEW | {"legal": [entry]}, level) == entry


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"seat": 2}, '"seat" must be a number from 0 to 1'),
        ({"seat": True}, '"seat" must be a number'),
        ({"hand": ["mud"]}, '"hand" must hold 3 cards'),
        ({"hand": ["mud", "mud", "storm"]}, "there is no card 'storm'"),
        ({"pigs": [CLEAN_ROW]}, "2 to 6 rows"),
        ({"pigs": [CLEAN_ROW] * 3}, "must hold 4 pigs"),
        ({"pigs": [CLEAN_ROW, [[["muddy"]]] * 5]}, "a pig must be a list of"),
        ({"pigs": [CLEAN_ROW, [["rod"]] * 5]}, "no pig can be"),
        ({"pigs": [CLEAN_ROW, [["barn", "door"]] * 5]}, "no pig can be"),
        ({"pigs": [CLEAN_ROW, [["dirty"]] * 5]}, "the game is over"),
        ({"pigs": [CLEAN_ROW, [["pretty"]] * 5]}, "no pig can be"),
        ({"hand": ["mud", "mud", "bird"]}, "1 bird cards; the deck has 0"),
        ({"ruleset": "flying"}, "one of: classic, pretty"),
        ({"ruleset": "pretty"}, "must hold 3 pigs"),
        ({"ruleset": "pretty", "pigs": [[[]] * 3] * 5}, "2 to 4 rows"),
        ({"ruleset": "pretty", "pigs": [[[]] * 3] * 2, "hand": []}, "must hold 3 cards"),
        ({"ruleset": "pretty", "pigs": [[[]] * 3] * 2, "hand": ["bird"]}, "no other bird"),
        ({"draw_pile": -1}, '"draw_pile" must be a number'),
        ({"discard_pile": ["rod"] * 4}, "5 rod cards; the deck has 4"),
        ({"history": None}, '"history" must be a list'),
        ({"history": [{"play": "rain"}]}, 'each "seat" in "history"'),
        ({"legal": []}, '"legal" is empty'),
        ({"legal": ["mud"]}, "a move must be an object"),
        ({"legal": [{"play": "rain"}]}, "which is illegal"),
    ],
)
def test_a_bad_view_is_refused_with_the_reason(change, reason):
    with pytest.raises(BadView, match=reason):
        answered(VIEW | change)


@pytest.mark.parametrize("line", [b"{", b"[]", b"\xff\xfe\xfd", b"[" * 100_000], ids=len)
def test_a_line_that_is_no_json_object_is_refused(line):
    with pytest.raises(BadView, match="JSON"):
        answer(line, Level.EASY)
