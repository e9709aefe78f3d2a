import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.live import deltas
from games.table import updates
from tests.deltas import Decoder
from tests.matches import advance, dealt, now_at, people

BLOCK = '<div class="dock"'
pieces = st.lists(
    st.sampled_from(["<a", "b", "", ">", "<", '"', "\\", "7", "+", "=0:1", "خوک", BLOCK]),
    max_size=12,
)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(pieces.map("><".join), max_size=6))
def test_a_page_always_ends_up_with_the_whole_text(texts):
    decode, base = Decoder(), ()
    for text in texts:
        delta, base = deltas.encode(text, base)
        assert decode(delta) == text


def test_pieces_that_only_moved_are_not_sent_again():
    _, base = deltas.encode("<ol><li>1</li><li>2</li><li>3</li></ol>")
    delta, _ = deltas.encode("<ol><li>2</li><li>3</li><li>4</li></ol>", base)
    assert delta == "=0:2<=4:8<+li>4<=7:9"


@pytest.mark.django_db
def test_a_move_sends_a_small_part_of_the_table():
    match, base, sizes = dealt(*people(4)), (), []
    for _ in range(20):
        html = updates.table_html(now_at(match), 0, "fa")
        delta, base = deltas.encode(html, base)
        sizes.append(len(delta.encode()) / len(html.encode()))
        advance(match, 1)
    assert max(sizes[1:]) < 0.5
