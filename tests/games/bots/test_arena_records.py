import errno
import io
import json
import os
import re
import shlex
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
from django.core.management import CommandError, call_command

from games.bots import Level
from games.bots.arena import play_game, record_of
from games.bots.arena_records import CannotSave, RecordFolder
from games.management.commands import arena
from games.rules import FairShuffle
from games.rules.reader import read_record
from games.rules.record import Ending, Player
from tests.games.rules.positions import SEED
from tests.matches import in_english
from tests.records import as_file, longest_record

PROGRAM = """
import json, sys
line = input()
open(__file__ + ".asked", "w").close()
for _ in range(int(sys.argv[1])):
    print(json.dumps(json.loads(line)["legal"][0]), flush=True)
    line = input()
"""


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "new" / "records"


@pytest.fixture
def program(tmp_path):
    """The command of a program that exits after this many moves."""
    (path := tmp_path / "mybot.py").write_text(PROGRAM)
    return lambda moves: shlex.join([sys.executable, str(path), str(moves)])


def run(*arguments, records):
    call_command(arena.Command(), *arguments, f"--records={records}", "--time-limit=20")


def saved(folder):
    return [read_record(path.read_bytes()) for path in sorted(folder.iterdir())]


def opened(path):
    page = in_english().post("/replays/open/", {"record": as_file(path.read_bytes())})
    assert page.status_code == 200
    assert "data-table" in page.text
    return page.text


@pytest.mark.django_db
@pytest.mark.parametrize("ruleset", ["classic", "pretty"])
def test_each_game_is_saved_and_opens_on_the_site(folder, capsys, ruleset):
    run("easy", "normal", "normal", "--games=10", f"--ruleset={ruleset}", records=folder)

    assert sorted(path.name for path in folder.iterdir()) == [
        f"game-{number:02}.json" for number in range(1, 11)
    ]
    records = saved(folder)
    winners = [record.replay().winner for record in records]
    wins = re.findall(r"(\d+) +\S+% \(", capsys.readouterr().out)
    assert [winners.count(seat) for seat in range(3)] == list(map(int, wins))
    assert [record.ended.places.index(1) for record in records] == winners
    assert {record.ruleset.name for record in records} == {ruleset}
    names = [(player.name, player.bot) for player in records[0].players]
    assert names == [("easy", "easy"), ("normal 1", "normal"), ("normal 2", "normal")]
    call_command("check_record", str(folder / "game-10.json"), stdout=(out := io.StringIO()))
    assert json.loads(out.getvalue())["winner"] == winners[-1]
    assert "normal 2" in opened(folder / "game-01.json")


@pytest.mark.django_db
@pytest.mark.parametrize(("moves", "seed"), [(0, 0), (0, 1), (0, 2), (40, 0)])
def test_a_game_in_which_a_program_fails_is_saved_as_far_as_it_went(folder, program, moves, seed):
    with pytest.raises(CommandError) as raised:
        run("normal", program(moves), f"--seed={seed}", records=folder)

    *finished, last = saved(folder)
    path, sent = max(folder.iterdir()), json.loads(str(raised.value).splitlines()[-1])
    assert f"failed in game {len(finished) + 1}," in str(raised.value)
    assert f"The game so far is in {path}\n" in str(raised.value)
    assert (last.ended, last.replay().turn, len(last.moves)) == (None, 1, len(sent["history"]))
    assert list(last.replay().hands[1]) == sent["hand"]
    assert last.players[1] == Player(f"{Path(sys.executable).name} mybot.py {moves}")
    assert "mybot.py" in opened(path)


def test_a_game_that_reached_the_move_limit_says_so():
    longest = read_record(longest_record())
    game = replace(longest.replay(), shuffle=FairShuffle(SEED))
    assert record_of(game, longest.players).ended == Ending("move_limit")


def test_earlier_records_are_never_replaced_and_other_files_are_left_alone(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    run("easy", "easy", "--games=1", records=tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(CommandError, match=r"game-1\.json exists already"):
        run("easy", "easy", "--games=10", "--seed=1", records=tmp_path)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    assert len(before) == 2


def test_a_file_that_appears_during_the_run_is_not_replaced(tmp_path):
    records = RecordFolder(tmp_path, ["easy", "easy"], games=1)
    (tmp_path / "game-1.json").write_text("mine")
    with pytest.raises(CannotSave, match="File exists"):
        records.save(play_game([Level.EASY] * 2, Random(0))[-1], 1)
    assert (tmp_path / "game-1.json").read_text() == "mine"


@pytest.mark.parametrize(
    ("name", "fault"),
    [("mybot.py", "it is not a folder"), ("mybot.py/in", "Not a directory"), ("", "Read-only")],
)
def test_an_unusable_folder_is_reported_before_any_game(
    tmp_path, program, monkeypatch, name, fault
):
    def refuse(**options):  # Permissions would not stop a test that runs as root.
        raise OSError(errno.EROFS, os.strerror(errno.EROFS))

    monkeypatch.setattr(tempfile, "TemporaryFile", refuse)
    with pytest.raises(CommandError, match=f"cannot save records in .+: {fault}"):
        run("easy", program(100), records=tmp_path / name)
    assert not (tmp_path / "mybot.py.asked").exists()
