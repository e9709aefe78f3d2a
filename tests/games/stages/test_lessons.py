"""Searches each lesson with the rules alone."""

from dataclasses import replace
from functools import cache
from random import Random

import pytest

from games.bots.sight import on_first_like_pig
from games.rules import CLASSIC, Exchange, Play, view
from games.stages import PLAYER
from games.stages.lessons import LESSONS

each_lesson = pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.number)


@cache
def start_of(lesson):
    return lesson.opening(Random()).replay()


def allowed(lesson, game):
    return lesson.moves(view(game, game.turn), since=len(start_of(lesson).history))


def every_position(lesson):
    """Yield the positions after each number of moves, by every way that the lesson allows."""
    games = [start_of(lesson)]
    while games:
        yield games
        after = (game.after(move) for game in games for move in allowed(lesson, game))
        games = list({replace(game, history=()): game for game in after}.values())


def can_force_a_win(game, turns, without=None):
    """Whether the player wins in so many turns, whatever the bot plays or throws away."""
    if game.over:
        return game.winner == PLAYER
    if min(CLASSIC.to_go(game.pigs[PLAYER]).values()) > turns:
        return False
    seen = view(game, game.turn)
    moves = dict.fromkeys(on_first_like_pig(move, seen) for move in seen.legal)
    if game.turn == PLAYER:
        own = [move for move in moves if not (isinstance(move, Play) and move.card is without)]
        return any(can_force_a_win(game.after(move), turns - 1, without) for move in own)
    replies = [move for move in moves if len(move.cards) == 1]
    return all(can_force_a_win(game.after(move), turns, without) for move in replies)


@each_lesson
def test_every_way_through_a_lesson_is_won_at_its_last_step(lesson):
    *earlier, last = every_position(lesson)
    assert len(earlier) == 2 * len(lesson.steps) - 1
    assert not any(game.over for games in earlier for game in games)
    assert {game.winner for game in last} == {PLAYER}


@each_lesson
def test_only_a_steps_own_moves_are_allowed_so_no_exchange_or_stray_card_leads_off_it(lesson):
    cues = [cue for step in lesson.steps for cue in (step.move, step.reply) if cue]
    for cue, games in zip(cues, every_position(lesson), strict=False):
        for game in games:
            moves = allowed(lesson, game)
            assert moves
            assert {isinstance(move, Exchange) for move in moves} == {cue.discards or not cue.card}
            assert cue.card is None or {move.cards for move in moves} == {(cue.card,)}
            if cue.on:
                assert {game.pigs[move.seat][move.pig] for move in moves} == {cue.on}


@each_lesson
def test_the_bot_does_not_throw_the_game_and_the_cards_taught_are_needed(lesson):
    start, turns = start_of(lesson), len(lesson.steps)
    assert can_force_a_win(start, turns)
    for card in lesson.teaches:
        assert not can_force_a_win(start, turns, without=card), card


def test_the_first_lesson_allows_every_card_that_the_rules_do():
    for games in list(every_position(LESSONS[0]))[::2]:
        for game in games:
            plays = {move for move in game.legal_moves if isinstance(move, Play)}
            assert set(allowed(LESSONS[0], game)) == plays


def test_an_exchange_is_asked_for_only_when_no_card_fits():
    asked = [
        game
        for lesson in LESSONS
        for step, games in zip(lesson.steps, list(every_position(lesson))[::2], strict=True)
        for game in games
        if step.move.card is None
    ]
    assert asked
    assert all(isinstance(move, Exchange) for game in asked for move in game.legal_moves)


def test_the_lessons_teach_every_classic_card_and_show_the_player_none_before_its_lesson():
    taught = set()
    for lesson in LESSONS:
        taught |= set(lesson.teaches)
        assert set(lesson.teaches) <= {step.move.card for step in lesson.steps}
        held = {card for games in every_position(lesson) for g in games for card in g.hands[PLAYER]}
        assert held <= taught, lesson.number
    assert taught == set(CLASSIC.cards)


@each_lesson
def test_a_lesson_is_the_same_at_every_try(lesson):
    assert lesson.opening(Random(1)) == lesson.opening(Random(2))
