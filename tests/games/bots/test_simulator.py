from collections import Counter
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

from games.bots.learning.features import seat_features
from games.bots.simulator.actions import action_number
from games.bots.simulator.codes import codes_of
from games.bots.simulator.positions import NOBODY, roll_dice
from games.bots.simulator.setups import deal, from_game, from_view
from games.rules import CLASSIC, Exchange, in_order
from tests.games.bots.scenes import duel, on_turn, open_games
from tests.games.rules.positions import every_table

MUD, RAIN, BARN, WASH, DOOR, LIGHTNING, ROD = CLASSIC.cards
HANDS = codes_of(CLASSIC).hands


def moved(game, move):
    return from_game(game, game.turn).after(np.array([action_number(move, on_turn(game))]))


def as_tuples(positions):
    arrays = positions.rows, positions.hands, positions.pile, positions.discards, positions.tells
    arrays += (positions.mid_turn[:, None],)
    return [tuple(map(tuple, game)) for game in zip(*(a.tolist() for a in arrays), strict=True)]


@every_table
def test_the_simulator_allows_just_the_moves_that_the_rules_allow(ruleset, seats):
    for game in open_games(seats, ruleset=ruleset):
        _, actions = from_game(game, game.turn).legal()
        assert set(actions) == {action_number(move, on_turn(game)) for move in game.legal_moves}


@every_table
def test_each_move_and_its_draw_lead_where_the_rules_lead(ruleset, seats):
    for game in open_games(seats, ruleset=ruleset, games=1):
        for move in game.legal_moves:
            after, simulated = game.after(move), moved(game, move)
            winner = NOBODY if after.winner is None else (after.winner - game.turn) % seats
            assert simulated.winners[0] == winner
            if after.winner is None:
                outcomes = as_tuples(simulated.every_draw()[0].passed_on())
                assert as_tuples(from_game(after, after.turn))[0] in outcomes


def test_a_draw_across_a_reshuffle_has_the_odds_of_the_real_piles():
    game = replace(duel(hand=[ROD, ROD, DOOR]), draw_pile=(WASH,), discard_pile=(MUD, MUD, RAIN))
    reshuffled = [MUD, MUD, RAIN, ROD, ROD, DOOR]
    real = Counter(in_order((WASH, *pair)) for pair in permutations(reshuffled, 2))
    expected = {hand: count / real.total() for hand, count in real.items()}
    before = moved(game, Exchange((ROD, ROD, DOOR)))

    exact = Counter()
    drawn, odds = before.every_draw()
    for hand, chance in zip(drawn.hands[:, 0], odds, strict=True):
        exact[HANDS[hand]] += chance
    assert exact == pytest.approx(expected)

    rolled = before[np.zeros(5000, int)].refilled(roll_dice(5000, np.random.default_rng(0)))
    sampled = Counter(HANDS[hand] for hand in rolled.hands[:, 0])
    assert {hand: n / 5000 for hand, n in sampled.items()} == pytest.approx(expected, abs=0.02)


@every_table
def test_a_deal_gives_each_seat_three_cards_of_the_deck(ruleset, seats):
    dealt = deal(seats, 100, np.random.default_rng(0), ruleset)
    hands = dealt.codes.cards_in_hand[dealt.hands]
    assert (hands.sum(axis=2) == 3).all()
    assert (hands.sum(axis=1) + dealt.pile == dealt.codes.counted(ruleset.deck)).all()


@every_table
def test_in_training_the_expert_is_shown_no_more_than_a_view_holds(ruleset, seats):
    for game in open_games(seats, ruleset=ruleset, games=1):
        in_training, at_the_table = from_game(game, game.turn), from_view(on_turn(game))
        assert np.array_equal(
            seat_features(in_training, np.arange(1), in_training),
            seat_features(at_the_table, np.arange(1), at_the_table),
        )
