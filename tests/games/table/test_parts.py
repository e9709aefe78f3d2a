import pytest
from django.utils.html import escape

from games.table.parts import part


@pytest.mark.parametrize("name", ["آرش", '<b x="y">&', "{hand}", "%(name)s", "{{ name }}"])
def test_a_name_in_a_part_stays_text(name):
    assert f'<bdi translate="no">{escape(name)}</bdi>\'s turn' in part(
        "prompt", "en", waits_for=name
    )


def test_each_language_keeps_its_own_words():
    prompts = {language: part("prompt", language, over=True) for language in ("fa", "en")}
    assert "The match is over." in prompts["en"]
    assert "The match is over." not in prompts["fa"]
