from dataclasses import replace

import pytest

from games.rules import (
    CLASSIC,
    MOVE_LIMIT,
    Exchange,
    FairShuffle,
    Game,
    IllegalMove,
    MalformedMove,
    Play,
    Turn,
    view,
)
from tests.games.rules.positions import (
    CLEAN,
    CLEAN_IN_BARN,
    DIRTY,
    DIRTY_BEHIND_DOOR,
    DIRTY_IN_BARN,
    SEED,
    UNDER_ROD,
    table,
)

MUD, RAIN, BARN, WASH, DOOR, LIGHTNING, ROD = CLASSIC.cards


@pytest.mark.parametrize(("seats", "pigs"), [(2, 5), (3, 4), (4, 3), (5, 3), (6, 3)])
def test_the_deal_gives_clean_pigs_and_three_cards(seats, pigs):
    game = Game.deal(seats=seats, first=1, shuffle=FairShuffle(SEED), ruleset=CLASSIC)
    assert game.pigs == ((CLEAN,) * pigs,) * seats
    assert [len(hand) for hand in game.hands] == [3] * seats
    assert len(game.draw_pile) == 57 - 3 * seats


def test_rain_cleans_every_pig_without_a_barn_yours_too():
    game = table(mine=[DIRTY], theirs=[DIRTY, DIRTY_IN_BARN], hand=[RAIN]).after(Play(RAIN))
    assert game.pigs == ((CLEAN, CLEAN), (CLEAN, DIRTY_IN_BARN, CLEAN))


def test_a_washed_pig_keeps_its_barn():
    game = table(theirs=[DIRTY_IN_BARN], hand=[WASH])
    assert game.after(Play(WASH, seat=1, pig=0)).pigs[1][0] == CLEAN_IN_BARN


def test_lightning_takes_the_door_with_the_barn():
    game = table(theirs=[DIRTY_BEHIND_DOOR], hand=[LIGHTNING]).after(Play(LIGHTNING, 1, 0))
    assert game.pigs[1][0] == DIRTY
    assert game.discard_pile == (BARN, DOOR, LIGHTNING)


def test_lightning_may_strike_your_own_barn_but_never_a_rod():
    game = table(mine=[CLEAN_IN_BARN], theirs=[UNDER_ROD], hand=[LIGHTNING])
    assert Play(LIGHTNING, 0, 0) in game.legal_moves
    with pytest.raises(IllegalMove):
        game.after(Play(LIGHTNING, 1, 0))


def test_the_winner_draws_nothing():
    game = table(mine=[DIRTY], hand=[MUD]).after(Play(MUD, 0, 1))
    assert (game.winner, game.turn, len(game.hands[0]), game.legal_moves) == (0, None, 2, ())


def test_the_reshuffle_waits_until_a_card_is_needed():
    game = table(pile=[WASH], discards=[RAIN]).after(Exchange((ROD,)))
    assert (game.draw_pile, game.discard_pile) == ((), (RAIN, ROD))


def test_a_reshuffle_in_mid_draw_includes_the_cards_just_exchanged():
    game = table(pile=[WASH]).after(Exchange((ROD, ROD, ROD)))
    assert (game.hands[0], game.draw_pile, game.discard_pile) == ((WASH, ROD, ROD), (ROD,), ())


def test_the_move_limit_ends_the_game_without_a_winner():
    move = Exchange((ROD,))
    game = replace(table(), history=(Turn(0, move),) * (MOVE_LIMIT - 1)).after(move)
    assert (game.over, game.winner, game.legal_moves) == (True, None, ())


def test_a_malformed_move_cannot_be_built():
    with pytest.raises(MalformedMove):
        Play(MUD)


def test_a_view_is_the_same_whatever_is_hidden():
    game = table(hand=[WASH], pile=[MUD, RAIN])
    other = replace(game, hands=(game.hands[0], (DOOR,) * 3), draw_pile=(BARN, BARN))
    assert view(game, 0) == view(other, 0)
    assert view(game, None).hand == view(game, None).legal == ()


def test_printing_a_game_shows_no_secret():
    assert "wash" not in repr(table(hand=[WASH], pile=[WASH])).lower()
