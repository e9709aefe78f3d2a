from collections import Counter
from itertools import count
from random import Random

import pytest

from games.rules import CLASSIC, PRETTY, Card, Play, view
from games.rules.reader import record_from_json
from games.rules.redeal import redealt
from tests.games.rules.positions import every_table, played, record_of


def drawn_out(seats, seed, ruleset=CLASSIC):
    """Every position of 80 haphazard moves, none of which wins."""
    rng, games = Random(seed), played(seats, seed, moves=0, ruleset=ruleset)
    for _ in range(80):
        following = map(games[-1].after, games[-1].legal_moves)
        games.append(rng.choice([game for game in following if not game.over]))
    return games


@every_table
def test_the_record_stays_valid_and_the_seat_sees_what_it_saw_at_every_move(ruleset, seats):
    rng, reshuffles = Random(seats), set()
    for seed in range(2):
        games = drawn_out(seats, seed, ruleset)
        record = record_of(games)
        for moves in range(0, len(games), 3):
            seat = rng.randrange(seats)
            fresh = redealt(record, moves=moves, seat=seat, rng=rng).to_json()
            assert not {"seed", "ended"} & set(fresh)
            seen = [view(game, seat) for game in record_from_json(fresh).games()]
            assert seen == [view(game, seat) for game in games[: moves + 1]]
            reshuffles.add(games[moves].reshuffles)
    assert {0, 1} <= reshuffles


def test_a_seat_in_the_middle_of_a_bird_is_dealt_no_second_one():
    deals = (played(2, seed, moves=0, ruleset=PRETTY)[0] for seed in count())
    deal = next(deal for deal in deals if Card.BIRD in deal.hands[deal.turn])
    flown = deal.after(Play(Card.BIRD))
    record, watcher, rng = record_of([deal, flown]), 1 - deal.turn, Random(0)
    for _ in range(60):
        again = redealt(record, moves=1, seat=watcher, rng=rng).replay()
        assert view(again, watcher) == view(flown, watcher)


@pytest.mark.parametrize("reshuffles", [0, 1])
def test_each_unseen_card_is_as_likely_as_any_other_in_a_hand_and_on_top(reshuffles):
    games = drawn_out(2, seed=1)
    # Some way into a pile, so that no hand still holds a card from the one before.
    moves = [game.reshuffles for game in games].index(reshuffles) + 16
    record, game, rng, deals = record_of(games), games[moves], Random(0), 400
    unseen = Counter(game.hands[1] + game.draw_pile)

    dealt = [redealt(record, moves=moves, seat=0, rng=rng).replay() for _ in range(deals)]
    held = Counter(card for one in dealt for card in one.hands[1])
    on_top = Counter(one.draw_pile[0] for one in dealt)
    for card, number in unseen.items():
        assert held[card] / (3 * deals) == pytest.approx(number / unseen.total(), abs=0.05)
        assert on_top[card] / deals == pytest.approx(number / unseen.total(), abs=0.08)
