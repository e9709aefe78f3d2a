import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from games.bots.learning import weights
from games.bots.tips import WINS
from games.management.commands import (
    arena,
    engine,
    make_puzzles,
    measure_puzzles,
    measure_review,
    measure_tips,
    train_bot,
)
from games.rules import CLASSIC, Card
from tests.games.bots.scenes import duel, view_as_json
from tests.games.rules.positions import DIRTY

MANAGE = Path(__file__).parents[3] / "manage.py"


def test_the_engine_answers_each_line_at_once_and_carries_on_after_a_bad_one(tmp_path):
    view = view_as_json(duel(mine=[DIRTY] * 4, hand=[Card.MUD, Card.BARN, Card.ROD]))
    with subprocess.Popen(
        [sys.executable, MANAGE, "engine", "--level", "expert"],
        env=os.environ | {"KHOUKI_DATA_DIR": str(tmp_path), "PYTHONUNBUFFERED": ""},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:

        def ask(line):
            print(line, file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        assert ask("\nhello") == {"error": "this is not JSON"}
        assert ask(json.dumps(view)) == {"play": "mud", "target": [0, 4]}
        assert process.communicate() == ("", "CommandError: line 2: this is not JSON\n")
    assert process.returncode == 1


def test_the_arena_prints_each_seats_wins_with_an_interval(capsys):
    call_command(arena.Command(), "easy", "normal", "normal", "--games=20")
    rows = re.findall(r"(\d) +(\w+) +(\d+) +\S+% \(\S+% to \S+%\)", capsys.readouterr().out)
    assert [row[:2] for row in rows] == [("0", "easy"), ("1", "normal"), ("2", "normal")]
    assert sum(int(wins) for *_, wins in rows) == 20


def test_training_shows_its_progress_and_saves_networks_that_load(tmp_path, capsys):
    call_command(train_bot.Command(), f"--output={tmp_path / 'new'}", "--seats=5", "--games=6")
    assert "6/6" in capsys.readouterr().err
    assert weights.load(5, tmp_path / "new", ruleset=CLASSIC).expert.biases[-1].shape == (5,)


def test_the_pretty_game_is_trained_and_played_by_the_same_commands(tmp_path, capsys):
    pretty = "--ruleset=pretty"
    call_command(train_bot.Command(), pretty, f"--output={tmp_path}", "--seats=3", "--games=6")
    assert [path.name for path in sorted(tmp_path.iterdir())] == [
        "pretty-expert-3.npz",
        "pretty-onlooker-3.npz",
    ]
    call_command(arena.Command(), pretty, "easy", "expert", "--games=2")
    call_command(measure_review.Command(), pretty, "calibration", "--games=1")
    assert re.findall(r"(\d) seats\n", capsys.readouterr().out) == ["2", "3", "4"]


@pytest.mark.parametrize(
    ("figure", "finding"),
    [
        ("calibration", r"6 seats[^$]+widest gap .+: \d+\.\d%"),
        ("mistakes", r"specific reason: \d+[^$]+worse in 10 paired playouts: \d of 2"),
        ("scores", r"expert: \d+ seats[^$]+skill: 100\.0"),
    ],
)
def test_each_figure_of_the_review_can_be_measured(figure, finding, capsys):
    call_command(measure_review.Command(), figure, "--games=1", "--mistakes=2", "--playouts=10")
    assert re.search(finding, capsys.readouterr().out)


def test_the_puzzles_can_be_measured(capsys):
    call_command(measure_puzzles.Command(), "--puzzles=2", "--playouts=10")
    assert re.search(r"normal solves \d+ of[^$]+playouts: \d of 2", capsys.readouterr().out)


def test_each_tip_can_be_measured(capsys):
    call_command(measure_tips.Command(), "--positions=2", "--playouts=5")
    assert re.findall(r"(\w+): wins \d+%, not \d+%", capsys.readouterr().out) == list(WINS)


@pytest.mark.parametrize(
    ("command", "arguments", "reason"),
    [
        (engine, ["--level=hard"], "invalid choice: 'hard'"),
        (arena, ["expert"], "name 2 to 6 levels"),
        (arena, ["easy"] * 7, "name 2 to 6 levels"),
        (arena, ["--ruleset=pretty", *["easy"] * 5], "name 2 to 4 levels"),
        (make_puzzles, [f"--output={MANAGE.parent}"], "is not a file in a folder"),
        (train_bot, ["--ruleset=pretty", "--seats=5", "--output=none"], "has 2 to 4 seats"),
        (arena, ["expert", "hard"], "'hard' is neither a level .* nor a program"),
        (arena, ["expert", " "], "' ' is neither a level"),
        (arena, ["expert", "python 'bot.py"], "No closing quotation"),
        (arena, ["easy", "easy", "--time-limit=nan"], "'nan' is not a number of seconds"),
        (arena, ["easy", "easy", "--games=0"], "'0' is not a whole number from 1"),
        (measure_review, ["scores", "--seed=-1"], "'-1' is not a whole number from 0"),
        (train_bot, [f"--output={MANAGE}"], "cannot make the folder"),
    ],
)
def test_bad_arguments_are_refused_with_the_reason(command, arguments, reason):
    with pytest.raises(CommandError, match=reason):
        call_command(command.Command(), *arguments)
