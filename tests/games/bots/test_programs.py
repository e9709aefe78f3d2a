import json
import os
import re
import shlex
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import psutil
import pytest
from django.core.management import CommandError, call_command

from games.bots.programs import Program, ProgramFailed
from games.bots.protocol import question
from games.management.commands import arena
from tests.games.bots.scenes import on_turn, open_games, view_as_json

MANAGE = Path(__file__).parents[3] / "manage.py"
FIRST_LEGAL = "print(json.dumps(view['legal'][0]), flush=True)"
# Starts a process of its own, and notes both ids.
WITH_A_CHILD = """
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(100)"])
open(__file__ + ".pids", "w").write(f"{os.getpid()} {child.pid}")
print("started", file=sys.stderr, flush=True)
"""


@pytest.fixture
def bot(tmp_path):
    def write(on_each_view, *, at_first=""):
        path = tmp_path / "my bot.py"
        path.write_text(
            f"import json, os, subprocess, sys, time\n{at_first}\n"
            "for number, view in enumerate(map(json.loads, sys.stdin)):\n"
            f"    {on_each_view}\n"
        )
        return shlex.join([sys.executable, str(path)])

    return write


def survivors(folder):
    """Those of the noted processes that still run, once a kill has had time to arrive."""

    def runs(pid):
        try:
            process = psutil.Process(int(pid))
            psutil.wait_procs([process], timeout=0.5)
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return [pid for pid in (folder / "my bot.py.pids").read_text().split() if runs(pid)]


def test_a_view_is_sent_as_the_protocol_describes_it():
    for game in open_games(3, games=1):
        assert json.loads(question(on_turn(game))) == view_as_json(game)


def test_a_program_plays_whole_games(bot, capsys):
    call_command(arena.Command(), "normal", bot("print();" + FIRST_LEGAL), "--games=8")
    wins = re.findall(r"(\d+) +\S+% \(", capsys.readouterr().out)
    assert (len(wins), sum(map(int, wins))) == (2, 8)


def test_the_projects_own_engine_can_take_a_seat(capsys, tmp_path, monkeypatch):
    monkeypatch.setenv("KHOUKI_DATA_DIR", str(tmp_path))
    engine = shlex.join([sys.executable, str(MANAGE), "engine", "--level=normal"])
    call_command(arena.Command(), engine, "easy", "easy", "--games=3", "--time-limit=20")
    assert "games: 3," in capsys.readouterr().out


@pytest.mark.parametrize(
    ("on_each_view", "report"),
    [
        ("1 / 0", "it crashed with status 1"),
        ("sys.exit()", "it exited without an answer"),
        ("os.kill(os.getpid(), 9)", "it was killed by signal 9"),
        ("os.close(1)", "it closed its standard input or output"),
        (r"print('hi\x1b', flush=True)", r"'hi\\x1b', which is not one line of JSON"),
        (r"os.write(1, b'\xff\n')", "which is not one line of JSON"),
        ("print('[' * 50_000, flush=True)", r"\['…, which is not one line of JSON"),
        ("print([], flush=True)", "which is not a move: a move must be an object"),
        ("print('x' * 10**6, end='')", "it wrote more than 65536 bytes"),
        (
            "print(json.dumps({'play': 'mud', 'target': [0, 0]}), flush=True)",
            "which is an illegal move",
        ),
    ],
)
def test_a_failure_is_reported_with_the_view_that_caused_it(bot, on_each_view, report):
    with pytest.raises(CommandError, match=report) as raised:
        call_command(arena.Command(), "normal", bot(on_each_view), "--time-limit=20")
    first, *_, sent = str(raised.value).splitlines()
    view = json.loads(sent)
    assert re.match(rf"seat 1 \(.+\) failed in game 1, at move {len(view['history']) + 1}:", first)


def test_the_games_before_a_failure_are_counted(bot, capsys):
    with pytest.raises(CommandError) as raised:
        call_command(arena.Command(), "normal", bot("assert number < 200;" + FIRST_LEGAL))
    finished = int(re.match(r"games: (\d+)", capsys.readouterr().out)[1])
    assert f"failed in game {finished + 1}," in str(raised.value)


def test_a_program_that_hangs_is_killed_with_what_it_started(bot, tmp_path):
    hanging = bot("time.sleep(100 * number);" + FIRST_LEGAL, at_first=WITH_A_CHILD)
    with pytest.raises(CommandError, match="it gave no answer within 1 s"):
        call_command(arena.Command(), "normal", hanging, "--time-limit=1")
    assert survivors(tmp_path) == []


def test_a_program_that_never_reads_cannot_block_the_arena(bot):
    view = on_turn(open_games(2, games=1)[-1])
    longer_than_a_pipe = replace(view, history=view.history * 1000)
    with (
        Program(shlex.split(bot("pass", at_first="time.sleep(100)")), time_limit=0.05) as deaf,
        pytest.raises(ProgramFailed, match="no answer within"),
    ):
        deaf.choose(longer_than_a_pipe)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_stopping_the_arena_stops_its_programs(bot, tmp_path, number):
    stubborn = bot("time.sleep(100)", at_first=WITH_A_CHILD)
    with subprocess.Popen(
        [sys.executable, MANAGE, "arena", "easy", stubborn, "--time-limit=60"],
        env=os.environ | {"KHOUKI_DATA_DIR": str(tmp_path)},
        stderr=subprocess.PIPE,
        # A shell's background jobs inherit an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert process.stderr.readline() == b"started\n"
        process.send_signal(number)
        assert process.wait() != 0
    assert survivors(tmp_path) == []
