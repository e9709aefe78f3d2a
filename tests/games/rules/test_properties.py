import json
from itertools import combinations_with_replacement, product

from hypothesis import given, settings
from hypothesis import strategies as st

from games.rules import DECK, Card, Exchange, IllegalMove, Play, in_order, view
from games.rules.reader import read_record
from tests.games.rules.positions import played, record_of

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=40)
games = st.builds(played, st.integers(2, 6), st.integers(0, 2**32))

EVERY_MOVE = [
    Play(Card.RAIN),
    *(
        Play(card, seat, pig)
        for card, seat, pig in product(Card, range(-1, 7), range(-1, 6))
        if card is not Card.RAIN
    ),
    *(Exchange(cards) for n in (1, 2, 3) for cards in combinations_with_replacement(Card, n)),
]


def accepts(game, move):
    try:
        game.after(move)
    except IllegalMove:
        return False
    return True


@seeded
@given(games)
def test_no_card_is_ever_lost_or_made(positions):
    for game in positions:
        standing = [Card(t) for row in game.pigs for pig in row for t in pig.traits if t != "dirty"]
        held = [card for hand in game.hands for card in hand]
        assert in_order([*standing, *held, *game.draw_pile, *game.discard_pile]) == DECK


@seeded
@given(games)
def test_a_move_is_accepted_exactly_when_it_is_listed(positions):
    for game in positions[::-5]:
        assert {move for move in EVERY_MOVE if accepts(game, move)} == set(game.legal_moves)
        assert len(set(game.legal_moves)) == len(game.legal_moves)
        assert view(game, game.turn).legal == game.legal_moves


@seeded
@given(games)
def test_a_record_round_trips(positions):
    record = record_of(positions)
    again = read_record(json.dumps(record.to_json()))
    assert again == record
    assert list(again.games()) == positions
