import gzip
from datetime import timedelta
from hashlib import sha256
from random import Random

import pytest
from django.core.management import CommandError, call_command

from games.bots import Level, choose_move
from games.bots.measures.puzzles import lead_in_playouts
from games.bots.puzzles import (
    FIRST_DAY,
    Difficulty,
    Puzzle,
    Theme,
    daily,
    files,
    from_pool,
    journal,
    pool,
)
from games.bots.puzzles.making import WEEK, Maker
from games.bots.puzzles.proving import proven_chances
from games.bots.puzzles.scouting import Candidate, candidates_of_a_game
from games.bots.puzzles.shipped import SHIPPED, shipped
from games.bots.sight import on_first_like_pig, winning_move
from games.management.commands import make_puzzles
from games.rules import SEAT_COUNTS, Card, Exchange, IllegalMove, Play
from tests.games.bots.scenes import duel, on_turn, open_games
from tests.games.rules.positions import DIRTY

SATURDAY = 5
WELL_AHEAD = on_turn(duel(mine=[DIRTY] * 3, hand=[Card.MUD, Card.MUD, Card.RAIN]))
MUD, RAIN = Play(Card.MUD, 0, 3), Play(Card.RAIN)


@pytest.fixture(scope="module")
def every():
    return [shipped()[number] for number in range(len(shipped()))]


@pytest.fixture(scope="module")
def weeks(every):
    return [every[start : start + 7] for start in range(0, shipped().days, 7)]


def test_two_years_ship_and_never_change_since_stored_answers_name_them_by_number():
    assert shipped().days >= 2 * 366
    assert sha256(gzip.decompress(SHIPPED.read_bytes())).hexdigest() == (
        "e65b4ae3e9b47a30baad8700dea8088f22d878e40cd820314a969a245a5b378c"
    )


def test_each_puzzle_has_one_answer_far_ahead_that_does_not_simply_win(every):
    for puzzle in every:
        seen = puzzle.view
        assert set(puzzle.chances) == {on_first_like_pig(move, seen) for move in seen.legal}
        *_, second, best = sorted(puzzle.chances.values())
        assert best - second > 0.05
        assert not winning_move(seen)
        assert puzzle.theme is Theme.of(puzzle.answer)


def test_each_puzzle_has_a_specific_reason_whatever_was_played(every):
    rng = Random(0)
    assert all(puzzle.reason(rng.choice(puzzle.view.legal)).is_specific for puzzle in every)


def test_the_normal_bot_solves_at_most_half(every):
    rng = Random(0)
    solved = sum(one.is_right(choose_move(Level.NORMAL, one.view, rng)) for one in every)
    assert solved <= len(every) / 2


def test_fresh_playouts_side_with_the_answer(weeks):
    assert all(lead_in_playouts(week[0], playouts=300, seed=1) > 0 for week in weeks[:2])


def test_each_week_starts_easy_and_varies(weeks):
    for week in weeks:
        assert (week[0].difficulty, len(week[0].view.pigs) <= 3) == (Difficulty.EASY, True)
        assert {puzzle.difficulty for puzzle in week} == set(Difficulty)
        assert len({puzzle.theme for puzzle in week}) >= 3
        assert len({len(puzzle.view.pigs) for puzzle in week}) >= 3


def test_after_the_last_day_the_set_starts_again_on_a_saturday():
    again = FIRST_DAY + timedelta(shipped().days)
    assert FIRST_DAY.weekday() == again.weekday() == SATURDAY
    assert daily(again) == daily(FIRST_DAY) != daily(again - timedelta(1))


def test_the_pool_holds_no_daily_puzzle():
    for difficulty in Difficulty:
        assert {from_pool(number).difficulty for number in pool(difficulty)} == {difficulty}
    for number in (-1, 0, shipped().days - 1, len(shipped())):
        with pytest.raises(LookupError):
            from_pool(number)


def test_like_pigs_count_as_one_and_an_illegal_move_is_refused():
    puzzle = Puzzle(0, WELL_AHEAD, Difficulty.EASY, Theme.MUD, {RAIN: 0.4, MUD: 0.9})
    assert puzzle.is_right(Play(Card.MUD, 0, 4))
    assert not puzzle.is_right(RAIN)
    for move in (Play(Card.MUD, 0, 0), Play(Card.MUD, 7, 0), Exchange((Card.ROD,))):
        with pytest.raises(IllegalMove):
            puzzle.is_right(move)


def test_a_file_gives_back_the_whole_view_also_after_a_reshuffle(tmp_path):
    games = [
        game for seats in SEAT_COUNTS for game in open_games(seats, games=3)[1::10] if game.history
    ]
    assert any(game.reshuffles for game in games)
    puzzles = [
        Puzzle(number, seen, Difficulty.HARD, Theme.ROD, dict.fromkeys(seen.legal, 0.125))
        for number, seen in enumerate(map(on_turn, games))
    ]
    files.save(tmp_path / "set", daily=puzzles[:7], pool=puzzles[7:])
    loaded = files.PuzzleSet.load(tmp_path / "set")
    assert loaded.days == 7
    assert [loaded[number] for number in range(len(loaded))] == puzzles


def test_a_clear_lead_is_proven_and_a_tie_with_any_move_is_not():
    assert proven_chances(WELL_AHEAD, [MUD, RAIN], Random(0))
    assert not proven_chances(WELL_AHEAD, [MUD, RAIN, Play(Card.MUD, 0, 4)], Random(0))


def test_a_journal_keeps_its_proofs_though_its_last_line_was_cut_off(tmp_path, monkeypatch):
    path = tmp_path / "proofs"
    candidate = Candidate("game", WELL_AHEAD, (MUD, RAIN), 0.3, Difficulty.EASY)
    path.write_text('["game:0", [0.')
    proven = journal.Journal(path).chances(candidate)
    monkeypatch.delattr(journal, "proven_chances")
    assert journal.Journal(path).chances(candidate) == proven != {}


def test_a_week_takes_only_proven_candidates_and_one_from_a_game(tmp_path, monkeypatch):
    candidates = [one for number in range(30) for one in candidates_of_a_game(2, f"{number}")]
    failing = [one.view for one in candidates[::3]]

    def prove(seen, moves, rng):
        return None if seen in failing else dict.fromkeys(moves, 0.1) | {moves[0]: 0.2}

    monkeypatch.setattr(journal, "proven_chances", prove)
    week = Maker(candidates, journal.Journal(tmp_path / "proofs"), Random(0)).week()
    assert tuple(puzzle.difficulty for puzzle in week) == WEEK
    views = [puzzle.view for puzzle in week]
    assert not any(seen in failing for seen in views)
    assert len({one.game for one in candidates if one.view in views}) == 7


def test_too_few_games_are_reported_and_no_set_is_written(tmp_path, monkeypatch):
    monkeypatch.setattr(journal, "proven_chances", lambda seen, moves, rng: None)
    with pytest.raises(CommandError, match="raise --games"):
        call_command(make_puzzles.Command(), f"--output={tmp_path / 'set'}", "--games=1")
    assert not (tmp_path / "set").exists()
