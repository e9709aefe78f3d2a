import pytest

from games.bots.measures.calibration import Forecast, Tenth, tenths, widest_gap
from games.bots.measures.intervals import mean, share
from games.bots.measures.mistakes import cost_in_playouts
from games.bots.review import Decision, Verdict
from games.rules import Card, Play
from tests.games.bots.scenes import duel, on_turn
from tests.games.rules.positions import DIRTY


def test_a_share_has_wilsons_interval():
    assert share(81, 263) == pytest.approx((0.3080, 0.2553, 0.3662), abs=1e-4)
    assert share(0, 20) == pytest.approx((0, 0, 0.1611), abs=1e-4)


def test_a_mean_reaches_about_two_standard_errors_each_way():
    assert f"{mean([1, 3] * 50):.2f}" == "2.00 (1.80 to 2.20)"


def test_forecasts_are_grouped_by_tenths_and_a_rare_tenth_is_left_out_of_the_gap():
    forecasts = [Forecast(0.25, won=False)] * 66 + [Forecast(0.25, won=True)] * 33
    table = tenths([*forecasts, Forecast(1, won=False)])
    assert table == [Tenth(2, 0.99, 0.25, 1 / 3), Tenth(9, 0.01, 1, 0)]
    assert widest_gap(table) == pytest.approx(1 / 3 - 0.25)


def test_playouts_side_with_the_better_move_and_find_nothing_between_a_move_and_itself():
    seen = on_turn(duel(mine=[DIRTY] * 3, hand=[Card.RAIN, Card.MUD, Card.MUD]))
    rain, mud = Play(Card.RAIN), Play(Card.MUD, 0, 4)

    def cost(move, better):
        decision = Decision(1, 0, move, Verdict.MISTAKE, better=better)
        return cost_in_playouts(seen, decision, playouts=100, seed=0)

    assert cost(rain, better=mud) > 0.1
    assert cost(rain, better=rain) == 0
