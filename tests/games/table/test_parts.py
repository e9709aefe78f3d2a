import pytest
from django.utils.html import escape

from games.table.parts import ANY_NAME, part, with_name
from khouki_site.common.marked_names import MarkedName


@pytest.mark.parametrize("name", ["آرش", '<b x="y">&', "{hand}", "%(name)s", "{{ name }}"])
def test_a_name_in_a_part_stays_text(name):
    assert f'<bdi translate="no">{escape(name)}</bdi>\'s turn' in part(
        "prompt", "en", waits_for=name
    )


@pytest.mark.parametrize("name", ["آرش", "<b>&", ANY_NAME, MarkedName("Sara", "(guest)")])
def test_a_name_put_into_a_shared_part_reads_as_if_it_was_rendered_there(name):
    shared = part("prompt", "en", waits_for=ANY_NAME)
    assert with_name(shared, name) == part("prompt", "en", waits_for=name)


def test_each_language_keeps_its_own_words():
    prompts = {language: part("prompt", language, over=True) for language in ("fa", "en")}
    assert "The match is over." in prompts["en"]
    assert "The match is over." not in prompts["fa"]
