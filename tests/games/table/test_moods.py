import re
from random import Random

import pytest

from games.bots import Level, choose_move
from games.rules import CLASSIC, PRETTY, Card, FairShuffle, Game, Play, view
from games.table import moods
from games.table.board import Board, Player
from tests.games.table.stories import PASS, RAIN, after, mud, wash


def board(seen):
    players = [Player("Sara", "hen")] * len(seen.pigs)
    return "".join(Board.of(seen, players, [""] * len(seen.history), "en").seen_from(0))


def sulky(seen):
    return re.findall(r'data-pig="([\d-]+)" data-sulky', board(seen))


def worried(seen):
    return re.findall(r'worried" data-seat="(\d)"', board(seen))


def test_a_washed_pig_sulks_for_a_round_or_until_it_is_muddy_again():
    story = [mud(0, 2), wash(0, 2)]
    assert sulky(after(*story)) == sulky(after(*story, PASS)) == ["0-2"]
    assert sulky(after(*story, PASS, PASS)) == sulky(after(*story, mud(0, 2))) == []


def test_rain_upsets_only_the_pigs_that_it_washed():
    assert sulky(after(mud(0, 0), mud(1, 3), Play(Card.BARN, 0, 0), PASS, RAIN)) == ["1-3"]


def test_pigs_worry_while_a_rival_needs_one_more():
    story = [move for pig in range(4) for move in (mud(0, pig), mud(1, pig))]
    assert worried(after(*story[:-2])) == []
    assert worried(after(*story[:-1])) == ["1"]
    assert worried(after(*story)) == ["0", "1"]
    assert worried(after(*story, mud(0, 4))) == []


@pytest.mark.parametrize("ruleset", [CLASSIC, PRETTY], ids=str)
@pytest.mark.parametrize("seed", range(5))
def test_the_history_tells_which_pigs_each_move_washed(ruleset, seed):
    rng = Random(seed)
    game = Game.deal(seats=3, first=0, shuffle=FairShuffle(rng.randbytes(32)), ruleset=ruleset)
    washed = []
    while not game.over:
        before, game = game, game.after(choose_move(Level.EASY, view(game, game.turn), rng))
        places = [(seat, pig) for seat, row in enumerate(game.pigs) for pig in range(len(row))]
        washed.append(
            [(s, p) for s, p in places if before.pigs[s][p].dirty > game.pigs[s][p].dirty]
        )
    assert [sorted(moods.washed_by(view(game, None), at)) for at in range(len(washed))] == washed
