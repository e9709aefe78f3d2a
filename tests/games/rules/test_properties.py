import json
from itertools import combinations_with_replacement, pairwise, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.rules import CLASSIC, PRETTY, Card, Exchange, IllegalMove, Play, in_order, view
from games.rules.reader import read_record
from tests.games.rules.positions import played, record_of

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=40)
pytestmark = pytest.mark.parametrize("ruleset", [CLASSIC, PRETTY], ids=str)

EVERY_MOVE = [
    Play(Card.RAIN),
    Play(Card.BIRD),
    *(
        Play(card, seat, pig)
        for card, seat, pig in product(Card, range(-1, 7), range(-1, 6))
        if card.needs_target
    ),
    *(Exchange(cards) for n in (1, 2, 3) for cards in combinations_with_replacement(Card, n)),
]


def any_game(ruleset, data):
    seats, seed = data.draw(st.sampled_from(ruleset.seat_counts)), data.draw(st.integers(0, 2**32))
    return played(seats, seed, ruleset=ruleset)


def accepts(game, move):
    try:
        game.after(move)
    except IllegalMove:
        return False
    return True


@seeded
@given(st.data())
def test_no_card_is_ever_lost_or_made(ruleset, data):
    positions = any_game(ruleset, data)
    for game in positions:
        standing = [card for row in game.pigs for pig in row for card in pig.cards]
        held = [card for hand in game.hands for card in hand]
        assert in_order([*standing, *held, *game.draw_pile, *game.discard_pile]) == ruleset.deck


@seeded
@given(st.data())
def test_a_move_is_accepted_exactly_when_it_is_listed(ruleset, data):
    positions = any_game(ruleset, data)
    for game in positions[::-8]:
        assert {move for move in EVERY_MOVE if accepts(game, move)} == set(game.legal_moves)
        assert len(set(game.legal_moves)) == len(game.legal_moves)
        assert view(game, game.turn).legal == game.legal_moves


@seeded
@given(st.data())
def test_a_record_round_trips(ruleset, data):
    positions = any_game(ruleset, data)
    record = record_of(positions)
    again = read_record(json.dumps(record.to_json()))
    assert again == record
    assert list(again.games()) == positions


@seeded
@given(st.data())
def test_a_view_foresees_the_winner_and_the_rest_of_the_turn(ruleset, data):
    for game, after in pairwise(any_game(ruleset, data)):
        seen, (seat, move) = view(game, game.turn), after.history[-1]
        assert seen.winner_after(move) == after.winner
        assert seen.going_on_after(move) == (view(after, seat) if after.turn == seat else None)
        assert view(after, None).in_mid_turn == (after.turn == seat)
