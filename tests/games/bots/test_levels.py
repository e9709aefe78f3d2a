from random import Random

import pytest

from games.bots import Level, choose_move
from games.bots.arena import play_games
from games.bots.learning.weights import SHIPPED
from games.rules import CLASSIC, PRETTY, Card, Exchange, Play, move_to_json
from tests.games.bots import pretty_yardstick, yardstick
from tests.games.bots.scenes import duel, on_turn, open_games, view_as_json
from tests.games.rules.positions import (
    BEAUTIFUL,
    DIRTY,
    DIRTY_IN_BARN,
    DIRTY_UNDERNEATH,
    every_table,
)


def choices(level, game):
    return {choose_move(level, on_turn(game), Random(seed)) for seed in range(30)}


def wins_of_seat_0(levels, games, ruleset=CLASSIC):
    played = play_games(levels, games=games, seed=1, ruleset=ruleset)
    return sum(game.winner == 0 for game in played) / games


@every_table
def test_normal_chooses_as_the_yardstick_does(ruleset, seats):
    sensible = (pretty_yardstick if ruleset == PRETTY else yardstick).sensible
    for seed, game in enumerate(open_games(seats, ruleset=ruleset, games=6)):
        move = choose_move(Level.NORMAL, on_turn(game), Random(seed))
        assert move_to_json(move) == sensible(view_as_json(game), Random(seed))


@pytest.mark.parametrize("level", Level)
@every_table
def test_every_level_makes_legal_moves(level, ruleset, seats):
    for game in open_games(seats, ruleset=ruleset, games=1):
        assert choose_move(level, on_turn(game), Random(0)) in game.legal_moves


@pytest.mark.parametrize("level", Level)
def test_no_level_misses_a_win(level):
    game = duel(mine=[DIRTY] * 4, theirs=[DIRTY] * 4, hand=[Card.MUD, Card.WASH, Card.BARN])
    assert choices(level, game) == {Play(Card.MUD, 0, 4)}


def test_easy_neither_rains_on_itself_nor_strikes_its_own_barn():
    game = duel(mine=[DIRTY, DIRTY_IN_BARN], hand=[Card.RAIN, Card.LIGHTNING, Card.WASH])
    assert choices(Level.EASY, game) == {Exchange((card,)) for card in game.hands[0]}


def test_easy_never_throws_mud_away():
    for game in open_games(2):
        move = choose_move(Level.EASY, on_turn(game), Random(0))
        assert isinstance(move, Play) or Card.MUD not in move.cards


def test_easy_wins_a_fifth_to_a_third_against_normal():
    assert 0.20 <= wins_of_seat_0([Level.EASY, Level.NORMAL], games=150) <= 0.35


def test_the_expert_stops_a_seat_that_is_about_to_win():
    game = duel(theirs=[DIRTY] * 4, hand=[Card.RAIN, Card.BARN, Card.MUD])
    assert choices(Level.EXPERT, game) == {Play(Card.RAIN)}


def test_the_expert_beats_normal():
    assert wins_of_seat_0([Level.EXPERT, Level.NORMAL], games=60) > 0.6


@pytest.mark.parametrize("level", Level)
def test_no_level_misses_a_win_by_a_dash(level):
    mine, hand = [DIRTY, DIRTY, DIRTY_UNDERNEATH], [Card.DASH, Card.BEAUTY, Card.BARN]
    assert choices(level, duel(mine=mine, hand=hand, ruleset=PRETTY)) == {Play(Card.DASH, 0, 2)}


@pytest.mark.parametrize("level", Level)
def test_no_level_misses_a_win_that_starts_with_a_bird(level):
    game = duel(mine=[BEAUTIFUL], hand=[Card.BIRD, Card.BEAUTY, Card.BEAUTY], ruleset=PRETTY)
    for _ in range(3):
        game = game.after(choose_move(level, on_turn(game), Random(0)))
    assert game.winner == 0


@pytest.mark.parametrize("level", Level)
def test_no_level_hands_another_seat_the_win(level):
    theirs, hand = [BEAUTIFUL, BEAUTIFUL, DIRTY], [Card.BEAUTY] * 3
    game = duel(mine=[DIRTY, DIRTY], theirs=theirs, hand=hand, ruleset=PRETTY)
    assert Play(Card.BEAUTY, 1, 2) not in choices(level, game)


def test_in_the_pretty_game_the_levels_are_in_order():
    assert wins_of_seat_0([Level.EASY, Level.NORMAL], games=150, ruleset=PRETTY) < 0.4
    assert wins_of_seat_0([Level.EXPERT, Level.NORMAL], games=100, ruleset=PRETTY) > 0.6


def test_the_weights_take_less_than_a_megabyte():
    assert 0 < sum(path.stat().st_size for path in SHIPPED.iterdir()) < 1_000_000
