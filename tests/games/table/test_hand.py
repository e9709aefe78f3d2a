import re

import pytest

from games.rules import CLASSIC, Card, Pig, View
from games.table.hand import hand_on_turn

CLEAN, MUDDY, HOUSED = Pig(), Pig(dirty=True), Pig(barn=True)


@pytest.mark.parametrize(
    ("card", "pigs", "offered"),
    [
        (Card.MUD, [[MUDDY, CLEAN, CLEAN], [CLEAN]], ["0-1"]),
        (Card.MUD, [[HOUSED, CLEAN], [CLEAN]], []),
        (Card.WASH, [[CLEAN], [CLEAN, MUDDY], [CLEAN]], ["1-1"]),
        (Card.WASH, [[CLEAN], [CLEAN, MUDDY], [CLEAN, MUDDY]], []),
        (Card.ROD, [[CLEAN], [HOUSED]], []),
        (Card.RAIN, [[CLEAN], [CLEAN]], []),
    ],
)
def test_a_card_names_one_target_only_if_the_choice_makes_no_difference(card, pigs, offered):
    view = View(
        seat=0,
        hand=(card,),
        pigs=tuple(map(tuple, pigs)),
        draw_pile=9,
        discard_pile=(),
        history=(),
        turn=0,
        winner=None,
        ruleset=CLASSIC,
    )
    hand, _buttons = hand_on_turn(view, "en")
    assert re.findall(r'data-any-target="(.*?)"', hand) == offered
