"""Release 1.1.0 had guided matches. They open as ordinary matches against a bot."""

import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.releases.test_releases import ROOT, restored

pytestmark = pytest.mark.sqlite


def test_a_guided_match_and_its_count_become_a_bot_matchs(tmp_path):
    file = restored(ROOT / "tests/releases/1.1.0", tmp_path / "old.sqlite3")
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("UPDATE games_match SET origin = 'guided' WHERE id = 1")
        database.execute("UPDATE figures_day SET dealt = ?", ['{"guided": 2, "bot": 3}'])
    places = {"DATABASE_URL": f"sqlite:///{file}", "KHOUKI_DATA_DIR": str(tmp_path)}

    migrate = [sys.executable, "manage.py", "migrate"]
    subprocess.run(migrate, cwd=ROOT, env=os.environ | places, check=True)

    with closing(sqlite3.connect(file)) as database:
        assert database.execute("SELECT origin FROM games_match WHERE id = 1").fetchone() == (
            "bot",
        )
        [dealt] = database.execute("SELECT dealt FROM figures_day").fetchone()
    assert json.loads(dealt) == {"bot": 5}
