import pytest
from django.utils import translation
from django.utils.safestring import SafeString

from games.table.parts import fill, render


@pytest.mark.parametrize("language", ["fa", "en"])
@pytest.mark.parametrize("name", ["آرش", '<b x="y">&', "{hand}", "%(name)s", "\0hand\0"])
def test_a_filled_part_is_what_the_template_would_render(language, name):
    values = {"on_turn": name, "hand": SafeString("<i></i>")}
    shape = {"holds_cards": True, "waits": True}
    with translation.override(language):
        assert fill("dock", language, values, **shape) == render("dock", **values, **shape)


def test_each_language_keeps_its_own_words():
    docks = {}
    for language in ("fa", "en"):
        with translation.override(language):
            docks[language] = fill("dock", language, {}, over=True)
    assert "The match is over." in docks["en"]
    assert "The match is over." not in docks["fa"]
