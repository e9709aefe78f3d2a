import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.live import deltas
from games.table.rendering import table_for
from tests.deltas import Decoder
from tests.matches import advance, dealt, now_at, people

pieces = st.lists(
    st.sampled_from(["<a", "b", "", ">", "<", "<<", '"', "\\", "7", "+", "=0:1", "خوک"]),
    max_size=12,
)
messages = st.lists(pieces.map("><".join), min_size=1, max_size=4)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(messages, max_size=6))
def test_a_page_always_ends_up_with_the_whole_text(sent):
    decode, base = Decoder(), ()
    for blocks in sent:
        delta, base = deltas.encode(blocks, base)
        assert decode(delta) == "".join(blocks)


def test_pieces_that_only_moved_are_not_sent_again():
    _, base = deltas.encode(["<hr>", "<ol><li>1</li><li>2</li><li>3</li></ol>"])
    delta, _ = deltas.encode(["<hr>", "<ol><li>2</li><li>3</li><li>4</li></ol>"], base)
    assert delta == "=0:2<<=0:2<=4:8<+li>4<=7:9"


@pytest.mark.django_db
def test_a_move_sends_a_small_part_of_the_table():
    match, base, sizes = dealt(*people(4)), (), []
    for _ in range(20):
        table = table_for(now_at(match), 0, "fa")
        delta, base = deltas.encode(table, base)
        sizes.append(len(delta.encode()) / len(str(table).encode()))
        advance(match, 1)
    assert max(sizes[1:]) < 0.5
