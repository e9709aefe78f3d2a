import pickle
from dataclasses import FrozenInstanceError, replace

import pytest

from games.rules import CLASSIC, PRETTY, Exchange, Fault, IllegalMove, Look, Pig, Play, view
from tests.games.bots.scenes import duel
from tests.games.rules.positions import (
    BEAUTIFUL,
    CLEAN,
    DIRTY,
    DIRTY_BEHIND_DOOR,
    DIRTY_UNDERNEATH,
)

MUD, RAIN, BARN, WASH, DOOR, LIGHTNING, ROD, BEAUTY, DASH, BIRD = PRETTY.cards


def pretty(**scene):
    return duel(**scene, ruleset=PRETTY)


def test_a_ruleset_is_a_frozen_value():
    assert pickle.loads(pickle.dumps(PRETTY)) == PRETTY != CLASSIC
    with pytest.raises(FrozenInstanceError):
        PRETTY.name = "other"


def test_rain_and_lightning_leave_a_pig_pretty_and_dirty_underneath():
    housed = DIRTY_UNDERNEATH._replace(barn=True)
    game = pretty(theirs=[DIRTY_UNDERNEATH, housed, DIRTY], hand=[RAIN, LIGHTNING, MUD])
    assert game.after(Play(RAIN)).pigs[1] == (DIRTY_UNDERNEATH, housed, CLEAN)
    assert game.after(Play(LIGHTNING, 1, 1)).pigs[1][1] == DIRTY_UNDERNEATH


def test_a_dirty_row_wins_only_once_no_pig_is_pretty():
    game = pretty(mine=[DIRTY, DIRTY_UNDERNEATH], hand=[BIRD, MUD, DASH]).after(Play(BIRD))
    game = game.after(Play(MUD, 0, 2))
    assert game.winner is None
    game = game.after(Play(DASH, 0, 1))
    assert (game.winner, game.hands[0], game.discard_pile) == (0, (), (BIRD, MUD, BEAUTY, DASH))


@pytest.mark.parametrize(
    ("theirs", "card"),
    [([BEAUTIFUL, BEAUTIFUL, CLEAN], BEAUTY), ([DIRTY, DIRTY, DIRTY_UNDERNEATH], DASH)],
)
def test_a_seat_can_win_by_another_seats_move_and_nobody_draws(theirs, card):
    game = pretty(theirs=theirs, hand=[card, MUD, MUD]).after(Play(card, 1, 2))
    assert (game.winner, game.turn, game.hands[0]) == (1, None, (MUD, MUD))


def test_after_a_bird_each_card_is_a_move_and_then_the_seat_draws_three():
    start = pretty(hand=[BIRD, MUD, ROD])
    flown = start.after(Play(BIRD))
    with pytest.raises(IllegalMove) as refusal:
        flown.after(Exchange((MUD, ROD)))
    assert refusal.value.fault is Fault.ONE_AT_A_TIME
    last = flown.after(Exchange((ROD,)))
    assert (last.turn, last.hands[0], last.draw_pile) == (0, (MUD,), start.draw_pile)
    assert view(last, 1).cards_on_turn == 1
    done = last.after(Play(MUD, 0, 0))
    assert (done.turn, len(done.hands[0]), done.draw_pile) == (1, 3, start.draw_pile[3:])


def test_three_birds_are_one_move():
    game = pretty(hand=[BIRD] * 3).after(Play(BIRD))
    assert (game.turn, len(game.hands[0]), game.discard_pile) == (1, 3, (BIRD,) * 3)


def test_an_exchanged_bird_does_not_fly():
    game = pretty(hand=[BIRD, BIRD, MUD]).after(Exchange((BIRD,)))
    assert (game.turn, game.discard_pile) == (1, (BIRD,))


def test_the_reshuffle_waits_for_the_end_of_a_bird():
    game = replace(pretty(hand=[BIRD, BIRD, MUD]), draw_pile=()).after(Play(BIRD))
    assert game.reshuffles == 0
    assert game.after(Play(MUD, 0, 0)).hands[0] == (MUD, BIRD, BIRD)


@pytest.mark.parametrize(
    ("row", "to_go"),
    [
        ((DIRTY, DIRTY, BEAUTIFUL), {Look.DIRTY: 2, Look.PRETTY: 2}),
        ((DIRTY, DIRTY, DIRTY_UNDERNEATH), {Look.DIRTY: 1, Look.PRETTY: 2}),
        ((BEAUTIFUL, BEAUTIFUL, DIRTY_BEHIND_DOOR), {Look.DIRTY: 4, Look.PRETTY: 2}),
        ((BEAUTIFUL, CLEAN, Pig(dirty=True, barn=True, door=True, rod=True)), {Look.DIRTY: 3}),
    ],
)
def test_each_way_to_win_counts_the_cards_that_it_still_takes(row, to_go):
    assert PRETTY.to_go(row) == to_go
