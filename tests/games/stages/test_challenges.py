from collections import Counter
from dataclasses import replace
from functools import cache
from io import StringIO
from random import Random
from statistics import fmean

import pytest
from django.core.management import call_command

from games.bots import Level
from games.rules import CLASSIC, PRETTY, Card, Exchange, Play
from games.rules.reader import record_from_json
from games.stages import STAGES, feats
from games.stages.challenges import CHALLENGES
from games.stages.notation import cards, pigs
from games.stages.past import record_leading_to
from games.stages.trials import tries

TRIES = 150
by_number = {"ids": lambda stage: stage.number}


@cache
def stars_in(challenge):
    return Counter(challenge.stars(games) for games in tries(challenge, count=TRIES, seed=0))


def test_there_are_24_stages_that_rise_through_the_bots_the_sizes_and_the_pretty_pigs():
    assert list(STAGES) == list(range(1, 25))
    first = {}
    for stage in STAGES.values():
        for fact in (stage.ruleset, len(stage.all_pigs), *(rival.level for rival in stage.rivals)):
            first.setdefault(fact, stage.number)
    assert first[Level.EASY] < first[Level.NORMAL] < first[Level.EXPERT] < first[PRETTY]
    assert first[2] < first[3] < first[4] < first[5] < first[6]


@pytest.mark.parametrize("stage", STAGES.values(), **by_number)
def test_a_stage_is_a_legal_record_with_no_seed_that_ends_at_its_position(stage):
    record = record_from_json(stage.opening(Random(1)).to_json())
    game = record.replay()
    assert (record.seed, record.practice_from) == (None, len(record.moves))
    assert (game.turn, game.pigs) == (0, stage.all_pigs)
    assert sorted(game.hands[0]) == sorted(stage.hand)
    assert any(isinstance(move, Play) for move in game.legal_moves)
    assert len({rival[:2] for rival in stage.rivals}) == len(stage.rivals)


@pytest.mark.parametrize("challenge", CHALLENGES, **by_number)
def test_each_try_deals_the_unseen_cards_anew_and_shows_the_same(challenge):
    games = [challenge.opening(Random(seed)).replay() for seed in range(5)]
    assert len({(game.history, game.hands[0], game.discard_pile) for game in games}) == 1
    assert len({game.draw_pile for game in games}) == len(games)
    assert len({game.hands[1:] for game in games}) > 1


@pytest.mark.parametrize("challenge", CHALLENGES, **by_number)
def test_all_three_stars_can_be_earned_but_not_by_every_win(challenge):
    stars = stars_in(challenge)
    assert stars[3]
    assert stars[1] + stars[2]


def test_the_normal_bots_rate_of_winning_falls_from_about_90_to_about_30_percent():
    rates = [1 - stars_in(challenge)[0] / TRIES for challenge in CHALLENGES]
    line = [0.9 - 0.6 * step / (len(rates) - 1) for step in range(len(rates))]
    assert rates == pytest.approx(line, abs=0.12)  # Three standard errors.
    thirds = [fmean(rates[at : at + 3]) for at in range(0, len(rates), 3)]
    assert thirds == sorted(thirds, reverse=True)


def test_turns_are_counted_only_where_a_turn_is_one_move():
    counted = {one.ruleset for one in CHALLENGES for feat in one.feats if feat.counts_turns}
    assert counted == {CLASSIC}


def a_try(*moves):
    """A try from a position whose past holds exchanges, which must not count."""
    record = record_leading_to(
        (pigs("mbd m m m ."), pigs("mb m . . .")),
        hands=[cards("mud rain lightning"), cards("rain wash barn")],
        draws=cards("mud wash rod mud wash mud"),
        ruleset=CLASSIC,
        rng=Random(0),
    )
    games = [record.replay()]
    for move in moves:
        games.append(games[-1].after(move))
    return games


WIN, BARN = Play(Card.MUD, 0, 4), Play(Card.BARN, 1, 4)
STRIKE, SWAP = Play(Card.LIGHTNING, 1, 0), Exchange((Card.RAIN,))


@pytest.mark.parametrize(
    ("feat", "holds_for", "fails_for"),
    [
        (feats.within(1), [WIN], [STRIKE, BARN, WIN]),
        (feats.within(2), [STRIKE, BARN, WIN], [STRIKE, BARN, SWAP, SWAP, WIN]),
        (feats.BEFORE_THE_RAIN, [SWAP, SWAP], [STRIKE, Play(Card.RAIN)]),
        (feats.MAKE_IT_RAIN, [Play(Card.RAIN)], [SWAP, Play(Card.RAIN)]),
        (feats.NO_EXCHANGE, [STRIKE, SWAP], [SWAP]),
        (feats.STRIKE, [STRIKE], [Exchange((Card.LIGHTNING,))]),
        (feats.NEVER_WASHED, [STRIKE, BARN], [STRIKE, Play(Card.WASH, 0, 1), Play(Card.MUD, 0, 1)]),
        (feats.ahead_by(4), [Play(Card.RAIN)], [WIN]),
    ],
)
def test_a_feat_looks_at_this_try_alone(feat, holds_for, fails_for):
    assert feat.holds(a_try(*holds_for))
    assert not feat.holds(a_try(*fails_for))


@pytest.mark.parametrize(
    ("feat", "holds_for", "fails_for"),
    [
        (feats.SAFE_PIG, "m mbdr m", "mbd mbr m"),
        (feats.ALL_PRETTY, "p mp p", "m m m"),
        (feats.ALL_MUDDY, "m m m", "mp mp mp"),
    ],
)
def test_a_feat_that_looks_at_the_last_position(feat, holds_for, fails_for):
    [game] = a_try()
    assert feat.holds([replace(game, pigs=(pigs(holds_for),))])
    assert not feat.holds([replace(game, pigs=(pigs(fails_for),))])


def test_feats_earn_nothing_without_a_win():
    challenge = replace(CHALLENGES[0], feats=(feats.STRIKE, feats.within(1)))
    assert challenge.stars(a_try(STRIKE)) == 0
    assert challenge.stars(a_try(WIN)) == challenge.stars(a_try(STRIKE, BARN, WIN)) == 2


def test_the_command_prints_a_row_for_each_challenge():
    call_command("measure_path", "--tries", "2", stdout=(output := StringIO()))
    _, *rows = output.getvalue().splitlines()
    assert [int(row.split()[0]) for row in rows] == list(range(7, 25))
