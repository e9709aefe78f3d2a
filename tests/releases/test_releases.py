"""What was stored with each release opens in this one. A release's folder is never changed.

site.sql is a SQLite database at that release's migrations, with made-up people: a finished rated
match, a match in progress between an account, a guest and a bot, and a banned player. From 1.1.0 on
it has a row of every kind, and `pages` in facts.json says what a user must find on some pages.
"""

import json
import os
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from django.db import connection

from games.rules.reader import record_from_json
from tests.crowd import Crowd, Player
from tests.probes import ask

ROOT = Path(__file__).parents[2]
RELEASES = sorted(dump.parent for dump in Path(__file__).parent.glob("*/site.sql"))
COLUMNS = """
    SELECT tables.name, columns.name, columns.type, columns."notnull"
    FROM sqlite_master AS tables, pragma_table_info(tables.name) AS columns
    WHERE tables.type = 'table'
"""

pytestmark = pytest.mark.sqlite


def sign_in(server, name, password):
    answer = ask(server, "/accounts/login/", {"username": name, "password": password})
    cookies = dict(one.split(";")[0].split("=", 1) for one in answer.headers.get_all("Set-Cookie"))
    return cookies["sessionid"]


def restored(release, file):
    with closing(sqlite3.connect(file)) as database:
        database.executescript((release / "site.sql").read_text("utf-8"))
    return file


def rows_by_table(file):
    with closing(sqlite3.connect(file)) as database:
        tables = {table for table, *_ in database.execute(COLUMNS)}
        return {
            table: len(database.execute(f"SELECT * FROM {table}").fetchall()) for table in tables
        }


def test_there_is_a_release_to_try():
    assert RELEASES


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_migrating_a_released_database_loses_no_row(release, tmp_path):
    before = rows_by_table(file := restored(release, tmp_path / "old.sqlite3"))
    environment = os.environ | {
        "DATABASE_URL": f"sqlite:///{file}",
        "KHOUKI_DATA_DIR": str(tmp_path),
    }

    subprocess.run([sys.executable, "manage.py", "migrate"], cwd=ROOT, env=environment, check=True)

    after = rows_by_table(file)
    assert [table for table, rows in before.items() if after.get(table, 0) < rows] == []


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_a_released_database_is_migrated_and_plays_on(release, serve, tmp_path):
    facts = json.loads((release / "facts.json").read_text("utf-8"))
    file = restored(release, tmp_path / "old.sqlite3")

    server = serve(DATABASE_URL=f"sqlite:///{file}", KHOUKI_SECRET_KEY=facts["secret_key"])

    if release != RELEASES[-1]:  # The newest may need no migration.
        backup = re.search(r"Backing it up first…\nMigrating.*\n.* it is in (.+)\n", server.log)[1]
        assert f"manage.py restore {backup} --replace" in server.log
        assert Path(backup).exists()

    # Had a released migration been rewritten, a new database would differ from a migrated one.
    with closing(sqlite3.connect(file)) as database, connection.cursor() as new:
        assert set(database.execute(COLUMNS)) == set(new.execute(COLUMNS).fetchall())

    record = json.loads((release / "record.json").read_text("utf-8"))
    served = ask(server, f"/m/{facts['finished']}/record.json", language="fa")
    assert record_from_json(json.loads(served.text)) == record_from_json(record)
    assert facts["winner_points"] in ask(server, "/leaderboard/").text
    for name, pages in facts.get("pages", {}).items():
        session = sign_in(server, name, facts["password"])
        for path, words in pages.items():
            assert words in ask(server, path, session=session, language="fa").text, path

    banned = sign_in(server, facts["banned"], facts["password"])
    refusal = ask(server, "/play/bot/", {}, session=banned)
    assert (refusal.status, facts["ban_reason"] in refusal.text) == (403, True)

    sessions = [sign_in(server, facts["player"], facts["password"]), facts["guest_session"]]
    table = ask(server, f"/m/{facts['live']}/", session=sessions[1]).text
    assert f'data-move="{facts["live_moves"]}"' in table
    with Crowd(server.url, [Player(facts["live"], session) for session in sessions]) as crowd:
        crowd.finish()
    played = record_from_json(json.loads(ask(server, f"/m/{facts['live']}/record.json").text))
    assert played.ended.reason == "won"
