from random import Random

import pytest

from games.bots import Level, choose_move
from games.bots.arena import play_games
from games.bots.learning.weights import SHIPPED
from games.rules import SEAT_COUNTS, Card, Exchange, Play, move_to_json
from tests.games.bots import yardstick
from tests.games.bots.scenes import duel, on_turn, open_games, view_as_json
from tests.games.rules.positions import DIRTY, DIRTY_IN_BARN


def choices(level, game):
    return {choose_move(level, on_turn(game), Random(seed)) for seed in range(30)}


def wins_of_seat_0(levels, games):
    return sum(game.winner == 0 for game in play_games(levels, games=games, seed=1)) / games


@pytest.mark.parametrize("seats", SEAT_COUNTS)
def test_normal_chooses_as_the_yardstick_does(seats):
    for seed, game in enumerate(open_games(seats)):
        move = choose_move(Level.NORMAL, on_turn(game), Random(seed))
        assert move_to_json(move) == yardstick.sensible(view_as_json(game), Random(seed))


@pytest.mark.parametrize("level", Level)
@pytest.mark.parametrize("seats", SEAT_COUNTS)
def test_every_level_makes_legal_moves(level, seats):
    for game in open_games(seats, games=1):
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


def test_the_weights_take_less_than_a_megabyte():
    assert 0 < sum(path.stat().st_size for path in SHIPPED.iterdir()) < 1_000_000
