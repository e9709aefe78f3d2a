import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import pytest

from games.bots import Level
from games.bots.arena import play_record
from games.bots.expert import chances_by_move
from games.bots.review import (
    Cause,
    Decision,
    LuckBand,
    Review,
    SkillBand,
    TurningPoint,
    Verdict,
    onlooker,
)
from games.bots.review.analysis import review_record
from games.bots.review.judging import NOISE, judge
from games.bots.review.turning_points import turning_points
from games.rules import CLASSIC, MOVE_LIMIT, SEAT_COUNTS, Card, Exchange, FairShuffle, Game, Play
from games.rules.record import Player, Record, RecordedMove
from tests.games.bots.scenes import duel, on_turn, open_games
from tests.games.rules.positions import DIRTY, DIRTY_BEHIND_DOOR, SEED, record_of

ROOT = Path(__file__).parents[3]


@pytest.fixture(scope="module")
def record():
    return play_record([Level.EASY, Level.EXPERT], Random(0), ruleset=CLASSIC)


@pytest.fixture(scope="module")
def review(record):
    return review_record(record)


def judged(game, move):
    return judge(RecordedMove(game.turn, move), on_turn(game))


def stacked(*top, seats=2, first=0, moves=()):
    """A record whose deck starts with these cards."""
    rest = list(CLASSIC.deck)
    for card in top:
        rest.remove(card)
    return Record((Player("x"),) * seats, first, deck=(*top, *rest), moves=moves, ruleset=CLASSIC)


def run_python(*arguments, stdin=""):
    command = [sys.executable, *arguments]
    return subprocess.run(command, input=stdin, cwd=ROOT, capture_output=True, text=True)


@pytest.mark.parametrize("seats", SEAT_COUNTS)
def test_the_chances_add_up_to_one_and_end_with_the_winner(seats):
    record = play_record([Level.NORMAL] * seats, Random(seats), ruleset=CLASSIC)
    chances, winner = review_record(record).chances, record.replay().winner
    assert len(chances) == len(record.moves) + 1
    assert all(sum(row) == pytest.approx(1) and min(row) >= 0 for row in chances)
    assert chances[-2][winner] > 0.8
    assert chances[-1][winner] == 1


def test_a_mistake_comes_with_the_better_move_and_its_cost():
    game = duel(mine=[DIRTY] * 3, hand=[Card.RAIN, Card.MUD, Card.MUD])
    decision = judged(game, Play(Card.RAIN))
    assert decision.verdict is Verdict.BLUNDER
    assert decision.better in game.legal_moves
    assert decision.cost > 0.1


def test_a_difference_within_the_noise_is_no_mistake():
    close_calls = [
        judged(game, move)
        for game in open_games(2, games=1)[:10]
        for chances in [chances_by_move(on_turn(game))]
        for move in chances
        if 0.001 < max(chances.values()) - chances[move] < NOISE - 0.001
    ]
    assert {(call.verdict, call.better) for call in close_calls} == {(Verdict.SOUND, None)}


def test_a_move_is_no_mistake_if_only_the_expert_dislikes_it(monkeypatch):
    monkeypatch.setattr(onlooker, "chances_over_hidden_cards", lambda view, moves: [0.4, 0.5])
    decision = judged(duel(mine=[DIRTY] * 3, hand=[Card.RAIN, Card.MUD, Card.MUD]), Play(Card.RAIN))
    assert (decision.verdict, decision.cost) == (Verdict.SOUND, 0)


def test_passing_up_a_win_is_a_mistake_however_safe_the_lead():
    game = duel(mine=[DIRTY_BEHIND_DOOR] * 4, hand=[Card.MUD, Card.MUD, Card.BARN])
    assert judged(game, Play(Card.BARN, 0, 4)).better == Play(Card.MUD, 0, 4)


def test_a_cost_is_corrected_by_table_size_unless_a_win_was_passed_up():
    estimate = Decision(1, 0, Play(Card.RAIN), Verdict.BLUNDER, cost=0.1)
    costs = [estimate.corrected(seats=seats, could_win=False).cost for seats in SEAT_COUNTS]
    assert costs == [0.1, 0.09, 0.08, 0.07, 0.06]
    assert estimate.corrected(seats=6, could_win=True) == estimate


def test_a_review_stored_by_the_first_release_reads_as_a_fresh_one():
    record = play_record([Level.NORMAL] * 4, Random(4), ruleset=CLASSIC)
    *games, _ = record.games()
    passed_up = RecordedMove(games[-1].turn, Exchange((Card.MUD,)))
    record = replace(record, moves=(*record.moves[:-1], passed_up))
    estimates = list(map(judge, record.moves, map(on_turn, games)))
    fresh = review_record(record)
    stored = fresh.to_json() | {"decisions": [estimate.to_json() for estimate in estimates]}
    del stored["version"]

    assert Review.from_json(stored) == fresh == Review.from_json(fresh.to_json())
    first, *_, last = fresh.mistakes
    assert first.cost < estimates[first.number - 1].cost
    assert last == estimates[-1]


def test_hidden_cards_move_the_graph_but_not_the_verdict():
    hand, moves = [Card.MUD, Card.BARN, Card.ROD], (RecordedMove(0, Exchange((Card.MUD,))),)
    one, other = (
        review_record(stacked(*hand, *[hidden] * 4, moves=moves))
        for hidden in (Card.MUD, Card.DOOR)
    )
    assert one.decisions == other.decisions
    assert one.chances[0][0] < other.chances[0][0]


def test_moves_made_for_a_player_are_not_held_against_them(record, review):
    slips = {decision.number for decision in review.mistakes}
    moves = tuple(
        replace(made, by="clock") if number in slips else made
        for number, made in enumerate(record.moves, start=1)
    )
    excused = review_record(replace(record, moves=moves))
    assert {excused.decisions[number - 1].verdict for number in slips} == {Verdict.NOT_JUDGED}
    assert not excused.mistakes
    assert excused.scores[0].skill > review.scores[0].skill


def test_the_expert_scores_more_skill_than_easy(review):
    easy, expert = review.scores
    assert easy.skill < expert.skill == 100


@pytest.mark.parametrize("seat", range(3))
def test_good_cards_are_luck_and_bad_cards_are_not(seat):
    def luck(card):
        hands = [[card] * 3 if other == seat else [Card.BARN] * 3 for other in range(3)]
        deck = [card for hand in hands for card in hand]
        return review_record(stacked(*deck, seats=3, first=1)).scores[seat].luck

    assert luck(Card.DOOR) < 0 < luck(Card.MUD)


def test_the_luck_of_a_draw_is_zero_over_all_the_cards_that_could_come():
    hands = [Card.MUD, Card.BARN, Card.ROD, Card.MUD, Card.WASH, Card.DOOR]
    moves = (RecordedMove(0, Play(Card.MUD, 0, 0)),)
    dealt = review_record(stacked(*hands)).scores[0].luck
    drawn = {
        card: review_record(stacked(*hands, card, moves=moves)).scores[0].luck - dealt
        for card in dict.fromkeys(CLASSIC.deck)
    }
    assert max(drawn.values()) > 0.01
    assert np.mean([drawn[card] for card in stacked(*hands).deck[6:]]) == pytest.approx(0, abs=2e-4)


def test_the_turning_points_are_the_three_largest_swings_in_the_order_of_play():
    chances = [(chance, 1 - chance) for chance in (0.5, 0.7, 0.54, 0.55, 0.15, 0.45)]
    draws = np.array([[0.15, -0.15], [0, 0], [0, 0], [0, 0], [-0.2, 0.2]])
    assert turning_points(chances, draws, movers=[0, 1, 0, 1, 0]) == (
        TurningPoint(1, seat=0, swing=0.2, cause=Cause.DRAW),
        TurningPoint(4, seat=1, swing=0.4, cause=Cause.MOVE),
        TurningPoint(5, seat=0, swing=0.3, cause=Cause.MOVE),
    )


def test_a_small_swing_is_no_turning_point():
    assert turning_points([(0.5, 0.5), (0.6, 0.4)], np.zeros((1, 2)), movers=[0]) == ()


def test_the_bands_rise_with_the_scores():
    assert [SkillBand.of(skill) for skill in (None, 30, 65, 80, 100)] == list(SkillBand)
    assert [LuckBand.of(luck) for luck in (-0.6, -0.2, 0, 0.2, 0.6)] == list(LuckBand)


def test_an_unfinished_game_is_reviewed_as_far_as_it_went(record, review):
    unfinished = review_record(replace(record, moves=record.moves[:9]))
    assert unfinished.chances == review.chances[:10]
    assert unfinished.decisions == review.decisions[:9]


def test_a_game_without_moves_has_a_deal_but_no_skill(record):
    review = review_record(replace(record, moves=()))
    assert (len(review.chances), review.decisions, review.turning_points) == (1, (), ())
    assert {score.skill_band for score in review.scores} == {SkillBand.UNKNOWN}


def test_a_game_that_reached_the_move_limit_is_reviewed():
    game = deal = Game.deal(seats=2, first=0, shuffle=FairShuffle(SEED), ruleset=CLASSIC)
    while not game.over:
        game = game.after(Exchange(game.hands[game.turn][:1]))
    record = record_of([deal, game])
    # Only the last moves are judged, which keeps this quick.
    excused = (replace(made, by="bot") for made in record.moves[:-20])
    review = review_record(replace(record, moves=(*excused, *record.moves[-20:])))
    assert len(review.decisions) == MOVE_LIMIT
    assert 0 < review.chances[-1][0] < 1


def test_the_subprocess_writes_json_that_reads_back_as_the_same_review(record, review):
    done = run_python("-m", "games.bots.review", stdin=json.dumps(record.to_json()))
    assert review.mistakes
    assert review.turning_points
    assert Review.from_json(json.loads(done.stdout)) == review


def test_the_subprocess_refuses_a_bad_record_in_one_line():
    done = run_python("-m", "games.bots.review")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr == "this is not a record: it is empty\n"


def test_importing_the_bots_and_the_result_does_not_load_numpy():
    code = "import sys, games.bots.review; print('numpy' in sys.modules)"
    assert run_python("-c", code).stdout == "False\n"
