import re
from dataclasses import replace
from random import Random

import pytest
from django.utils import translation

from games.bots.measures.mistakes import decisions_of_a_game
from games.bots.reasons import Kind, Reason, reason_for
from games.bots.sight import on_first_like_pig
from games.rules import CLASSIC, SEAT_COUNTS, Card, Exchange, Play
from games.table.reasons import why
from tests.games.bots.claims import CLASSIC_KINDS, Case, is_true
from tests.games.bots.scenes import duel, on_turn, open_games
from tests.games.rules.positions import CLEAN, CLEAN_IN_BARN, DIRTY, UNDER_ROD

NAMES = ["Ava", "Bijan", "Cyrus", "Dara", "Elham", "Farid"]


def discarding(game, *cards):
    """The game with every one of these cards moved from the draw pile to the discards."""
    kept = tuple(card for card in game.draw_pile if card not in cards)
    gone = tuple(card for card in game.draw_pile if card in cards)
    return replace(game, draw_pile=kept, discard_pile=gone)


def rare_games():
    sheltered = duel(mine=[UNDER_ROD, CLEAN_IN_BARN], hand=[Card.MUD, Card.DOOR, Card.ROD])
    return [
        discarding(sheltered, Card.RAIN),
        discarding(sheltered, Card.RAIN, Card.WASH),
        discarding(sheltered, Card.RAIN, Card.WASH, Card.LIGHTNING),
        discarding(duel(hand=[Card.ROD] * 3), *set(Card) - {Card.ROD}),
    ]


@pytest.fixture(scope="module")
def cases():
    """Every move of many positions, good or bad: alone, and against others."""
    rng, found = Random(0), []
    played = [game for seats in SEAT_COUNTS for game in open_games(seats, games=4)]
    rare = rare_games()
    for game in played + rare:
        seen = on_turn(game)
        moves = list(dict.fromkeys(on_first_like_pig(move, seen) for move in seen.legal))
        for better in moves:
            for made in (None, *(moves if game in rare else rng.choices(moves, k=2))):
                if reason := reason_for(seen, better, made):
                    found.append(Case(game, better, made, reason))
    return found


@pytest.fixture(scope="module")
def examples(cases):
    return {case.said.kind: case for case in cases}


def test_every_fact_that_a_sentence_states_is_true_of_its_position(cases, examples):
    assert next((case for case in cases if not is_true(case)), None) is None
    assert set(examples) == CLASSIC_KINDS


def test_a_wrong_count_would_be_noticed(examples):
    for case in examples.values():
        if case.count:
            assert not is_true(replace(case, said=replace(case.said, count=case.count + 1)))


@pytest.mark.parametrize("language", ["fa", "en"])
@pytest.mark.parametrize("you", [True, False])
def test_a_sentence_holds_its_reasons_names_and_counts_and_no_others(examples, language, you):
    for case in examples.values():
        said = case.said
        with translation.override(language):
            sentence = why(said, NAMES, you=you)
        named = {seat for seat, name in enumerate(NAMES) if name in sentence}
        assert named - (set() if you else {said.seat}) == {said.rival, said.other} - {None}
        counts = set(map(int, re.findall(r"\d+", sentence)))
        assert counts == {said.count, said.second_count} - {None}
        assert you or not re.search(r"\byour?\b", sentence, re.IGNORECASE)


def test_a_name_stays_text():
    sentence = why(Reason(Kind.STOP, seat=0, rival=1), ["", "<b>{rival}"], you=True)
    assert "&lt;b&gt;{rival}" in sentence


def test_four_in_five_flagged_mistakes_get_a_specific_reason():
    rng = Random(0)
    reasons = [
        reason_for(seen, decision.better, decision.move)
        for seats in SEAT_COUNTS * 3
        for seen, decision in decisions_of_a_game(seats, rng, CLASSIC)
        if decision.better
    ]
    assert len(reasons) > 30
    assert sum(bool(reason and reason.is_specific) for reason in reasons) >= 0.8 * len(reasons)


def test_stopping_the_next_player_comes_before_other_reasons():
    seen = on_turn(duel(theirs=[DIRTY] * 4, hand=[Card.WASH, Card.MUD, Card.ROD]))
    reason = reason_for(seen, Play(Card.WASH, 1, 0), Exchange((Card.MUD,)))
    assert reason == Reason(Kind.STOP_NEXT, seat=0, rival=1)


def test_where_no_reason_fits_there_is_none():
    seen = on_turn(duel(mine=[CLEAN], hand=[Card.RAIN, Card.MUD, Card.ROD]))
    assert reason_for(seen, Play(Card.RAIN)) is None
