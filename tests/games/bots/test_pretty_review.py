from random import Random

import numpy as np
import pytest
from django.utils import translation

from games.bots import Level, choose_move
from games.bots.arena import play_record
from games.bots.reasons import Kind, reason_for
from games.bots.review import Verdict, onlooker
from games.bots.review.analysis import review_record
from games.bots.review.judging import judge
from games.rules import PRETTY, Card, Exchange, Play
from games.rules.record import RecordedMove
from games.table.reasons import why
from tests.games.bots.scenes import duel, on_turn, open_games
from tests.games.rules.positions import BEAUTIFUL, DIRTY, DIRTY_IN_BARN, DIRTY_UNDERNEATH

MUD, BEAUTY, DASH, BIRD, ROD = Card.MUD, Card.BEAUTY, Card.DASH, Card.BIRD, Card.ROD


def scene(*hand, mine=(), theirs=()):
    return duel(mine=mine, theirs=theirs, hand=[*hand, *[ROD] * (3 - len(hand))], ruleset=PRETTY)


def judged(game, move):
    return judge(RecordedMove(game.turn, move), on_turn(game))


@pytest.mark.parametrize("seats", PRETTY.seat_counts)
def test_the_chances_add_up_to_one_and_end_with_the_winner(seats):
    record = play_record([Level.NORMAL] * seats, Random(seats), PRETTY)
    chances, winner = review_record(record).chances, record.replay().winner
    assert all(sum(row) == pytest.approx(1) and min(row) >= 0 for row in chances)
    assert chances[-2][winner] > 0.8
    assert chances[-1][winner] == 1


def test_handing_over_the_win_is_a_blunder():
    game = scene(BEAUTY, DASH, mine=[DIRTY], theirs=[BEAUTIFUL] * 2)
    assert judged(game, Play(BEAUTY, 1, 2)).verdict is Verdict.BLUNDER


def test_every_way_to_win_within_the_turn_is_sound():
    game = scene(BIRD, BEAUTY, mine=[BEAUTIFUL] * 2)
    assert judged(game, Play(BIRD)).verdict is Verdict.SOUND
    game = game.after(Play(BIRD))
    assert judged(game, Exchange((ROD,))).verdict is Verdict.SOUND
    assert judged(game, Exchange((BEAUTY,))).better == Play(BEAUTY, 0, 2)


def test_there_is_no_luck_in_a_move_that_draws_nothing():
    game = scene(BIRD, MUD, BEAUTY)
    after = onlooker.chances(game.after(Play(BIRD)))
    assert np.array_equal(onlooker.chances_before_the_draw(game, Play(BIRD)), after)


@pytest.mark.parametrize(
    ("kind", "game", "move"),
    [
        (Kind.WINS, scene(MUD, mine=[DIRTY] * 2), Play(MUD, 0, 2)),
        (Kind.BEAUTY_WINS, scene(BEAUTY, mine=[BEAUTIFUL] * 2), Play(BEAUTY, 0, 2)),
        (Kind.DASH_WINS, scene(DASH, mine=[DIRTY_UNDERNEATH, DIRTY, DIRTY]), Play(DASH, 0, 0)),
        (Kind.BIRD_WINS, scene(BIRD, MUD, MUD, mine=[DIRTY]), Play(BIRD)),
        (
            Kind.NEXT_CARD_WINS,
            scene(BIRD, MUD, MUD, mine=[DIRTY]).after(Play(BIRD)),
            Play(MUD, 0, 1),
        ),
        (Kind.STOP_ONE_CARD, scene(DASH, theirs=[BEAUTIFUL] * 2), Play(DASH, 1, 0)),
        (Kind.STOP_ONE_CARD, scene(BEAUTY, theirs=[DIRTY] * 2), Play(BEAUTY, 1, 2)),
        (Kind.LAST_CARD_IN_HAND, scene(BEAUTY, BEAUTY, mine=[BEAUTIFUL]), Play(BEAUTY, 0, 1)),
        (Kind.ONE_CARD_TO_GO, scene(BEAUTY, MUD, mine=[BEAUTIFUL]), Play(BEAUTY, 0, 1)),
        # The last clean pig is not the last pig to go, while another is pretty.
        (Kind.ONE_CARD_TO_GO, scene(MUD, mine=[DIRTY, DIRTY_UNDERNEATH]), Play(MUD, 0, 2)),
        (Kind.NEARER, scene(BEAUTY), Play(BEAUTY, 0, 0)),
        (Kind.EITHER_WAY, scene(BEAUTY, mine=[DIRTY]), Play(BEAUTY, 0, 0)),
        (Kind.BEAUTY_BLOCKS, scene(BEAUTY, theirs=[DIRTY]), Play(BEAUTY, 1, 1)),
        (Kind.DASH_UNCOVERS_MUD, scene(DASH, mine=[DIRTY_UNDERNEATH]), Play(DASH, 0, 0)),
        (Kind.FURTHER, scene(DASH, theirs=[BEAUTIFUL]), Play(DASH, 1, 0)),
        (Kind.DOOR_STOPS_BEAUTY, scene(Card.DOOR, mine=[DIRTY_IN_BARN]), Play(Card.DOOR, 0, 0)),
        (Kind.BIRD_PLAYS_BOTH, scene(BIRD, MUD, MUD), Play(BIRD)),
        (Kind.BIRD_RENEWS_HAND, scene(BIRD, MUD), Play(BIRD)),
        (Kind.DIG_FOR_LAST_CARD, scene(MUD, mine=[BEAUTIFUL] * 2), Exchange((MUD, ROD, ROD))),
        (Kind.NOTHING_TO_GAIN, scene(MUD, mine=[BEAUTIFUL] * 2), Exchange((MUD,))),
    ],
)
def test_why_a_move_is_good(kind, game, move):
    assert move in game.legal_moves
    assert reason_for(on_turn(game), move).kind is kind


@pytest.mark.parametrize(
    ("kind", "game", "made"),
    [
        (Kind.HANDS_OVER_THE_WIN, scene(BEAUTY, theirs=[BEAUTIFUL] * 2), Play(BEAUTY, 1, 2)),
        (Kind.HELPS_A_RIVAL, scene(BEAUTY, theirs=[BEAUTIFUL]), Play(BEAUTY, 1, 2)),
        (Kind.HURTS_OWN_ROW, scene(DASH, mine=[BEAUTIFUL]), Play(DASH, 0, 0)),
        (Kind.MIXES_THE_WAYS, scene(MUD, mine=[BEAUTIFUL]), Play(MUD, 0, 1)),
        (Kind.GOOD_CARD_WASTED, scene(BEAUTY, mine=[BEAUTIFUL]), Exchange((BEAUTY,))),
    ],
)
def test_why_a_move_is_worse_than_exchanging_a_useless_card(kind, game, made):
    assert made in game.legal_moves
    assert reason_for(on_turn(game), Exchange((ROD,)), made).kind is kind


@pytest.mark.parametrize(
    ("kind", "game", "better", "made"),
    [
        (Kind.MUD_BEFORE_BEAUTY, scene(MUD, BEAUTY), Play(MUD, 0, 0), Play(BEAUTY, 0, 0)),
        (
            Kind.BEAUTY_ON_CLEAN,
            scene(BEAUTY, theirs=[DIRTY] * 2),
            Play(BEAUTY, 1, 2),
            Play(BEAUTY, 1, 0),
        ),
        (Kind.BIRD_DRAWS_MORE, scene(BIRD, MUD), Play(BIRD), Play(MUD, 0, 0)),
        (
            Kind.OTHER_WAY_NEARER,
            scene(MUD, mine=[DIRTY_UNDERNEATH]),
            Play(MUD, 0, 1),
            Exchange((ROD,)),
        ),
    ],
)
def test_why_one_move_beats_another(kind, game, better, made):
    assert reason_for(on_turn(game), better, made).kind is kind


def test_an_exchange_counts_the_unseen_cards_of_the_nearer_way():
    reason = reason_for(on_turn(scene(mine=[BEAUTIFUL])), Exchange((ROD,) * 3))
    assert (reason.kind, reason.count, reason.second_count) == (Kind.DIG_FOR_PROGRESS, 3, 15)


def test_a_barn_is_not_said_to_keep_a_pretty_pig_dry():
    game = scene(Card.BARN, mine=[DIRTY_UNDERNEATH])
    assert reason_for(on_turn(game), Play(Card.BARN, 0, 0)) is None


def test_most_of_the_experts_moves_have_a_reason_and_every_reason_has_words():
    rng, views = Random(0), [on_turn(game) for game in open_games(3, games=3, ruleset=PRETTY)]
    best = [(seen, choose_move(Level.EXPERT, seen, rng)) for seen in views]
    reasons = [reason_for(seen, move) for seen, move in best]
    assert sum(map(bool, reasons)) > 0.8 * len(reasons)
    reasons += [reason_for(seen, move, rng.choice(seen.legal)) for seen, move in best]
    with translation.override("en"):
        sentences = {why(reason, "ABC", you=False) for reason in reasons if reason}
    assert not any(
        "one more mud to win" in sentence or "Only mud" in sentence for sentence in sentences
    )
