import pytest
from django.utils import translation

from games.rules import Card, Exchange, Play, view
from games.table import words
from tests.games.rules.positions import CLEAN, CLEAN_IN_BARN, DIRTY, table


@pytest.mark.parametrize(
    ("move", "english", "persian"),
    [
        (Play(Card.MUD, 0, 0), "Put mud on a pig in the open", "گِلی کردنِ خوکِ بی‌اصطبل"),
        (Play(Card.MUD, 0, 1), "Put mud on a pig in a barn", "گِلی کردنِ خوکِ توی اصطبل"),
        (Play(Card.BARN, 0, 2), "Build a barn for a muddy pig", "ساختنِ اصطبل برای خوکِ گِلی"),
        (Exchange((Card.DOOR, Card.DOOR)), "Exchange: Door ×2", "تعویضِ ۲ تا در و تخته"),
        (
            Exchange((Card.BARN, Card.DOOR, Card.DOOR)),
            "Exchange all three cards",
            "تعویضِ هر سه کارت",
        ),
    ],
)
def test_a_move_is_offered_in_plain_words(move, english, persian):
    seen = view(table(mine=(CLEAN, CLEAN_IN_BARN, DIRTY)), 0)
    for language, expected in (("en", english), ("fa", persian)):
        with translation.override(language):
            assert words.choice(move, seen, ["Sara", "Nima"], reader=0) == expected
