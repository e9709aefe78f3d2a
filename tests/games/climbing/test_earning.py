import pytest

from games.climbing.badges import Badge
from games.climbing.earning import in_game
from games.rules import CLASSIC, PRETTY, Card, Pig, Play, Turn, View


def mud(seat, *pigs):
    return [Turn(seat, Play(Card.MUD, seat, pig)) for pig in pigs]


def build(seat, *cards):
    return [Turn(seat, Play(card, seat, 0)) for card in cards]


def rain(seat):
    return [Turn(seat, Play(Card.RAIN))]


def feats(history, *, last_by=""):
    """Seat 0's, at a table of two."""
    view = View(None, (), ((Pig(),) * 5,) * 2, 0, (), tuple(history), None, ruleset=CLASSIC)
    return set(in_game(view, 0, [""] * (len(history) - 1) + [last_by]))


SAFE = mud(0, 0) + build(0, Card.BARN, Card.DOOR, Card.ROD)
DOWNPOUR = mud(1, 0, 1, 2) + rain(0)
COMEBACK = mud(0, 0, 1) + mud(1, 0, 1, 2, 3) + mud(0, 2, 3, 4)
FEATS = [(SAFE, Badge.SAFE_PIG), (DOWNPOUR, Badge.DOWNPOUR), (COMEBACK, Badge.COMEBACK)]


@pytest.mark.parametrize(("history", "badge"), FEATS)
def test_a_feat_earns_its_badge_and_no_other(history, badge):
    assert feats(history) == {badge}


@pytest.mark.parametrize(("history", "badge"), FEATS)
def test_not_before_its_last_move_nor_if_the_clock_made_that(history, badge):
    assert feats(history[:-1]) == feats(history, last_by="clock") == set()


@pytest.mark.parametrize(
    "history",
    [
        mud(1, 0) + build(1, Card.BARN, Card.DOOR, Card.ROD) + mud(0, 0),
        mud(0, 0, 1) + mud(1, 0, 1) + rain(0),
        mud(1, 0, 1, 2) + build(1, Card.BARN) + rain(0),
        mud(1, 0, 1, 2) + rain(1),
        mud(0, 0, 1, 2) + mud(1, 0, 1, 2, 3) + mud(0, 3, 4),
    ],
    ids=["a rival's pig", "one's own pigs", "a sheltered pig", "a rival's rain", "a close race"],
)
def test_a_near_miss_earns_nothing(history):
    assert feats(history) == set()


def test_a_comeback_can_be_made_with_pretty_pigs():
    history = (*mud(1, 0, 1), *(Turn(0, Play(Card.BEAUTY, 0, pig)) for pig in range(3)))
    view = View(None, (), ((Pig(),) * 3,) * 2, 0, (), history, None, ruleset=PRETTY)
    assert set(in_game(view, 0, [""] * len(history))) == {Badge.COMEBACK}
