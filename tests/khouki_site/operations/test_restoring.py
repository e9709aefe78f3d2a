"""The real commands, on sites that really play."""

import json
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from django.core.management import call_command

from accounts.models import Sanction, User
from games.models import Match, RatingEntry
from khouki_site.operations import backups
from khouki_site.operations.starting import release_database
from tests import rooms
from tests.crowd import Crowd, Player, logged
from tests.matches import dealt, people, person, play_out, quick, step
from tests.servers import database_url, eventually, session_of


def fill():
    """A finished rated match, a sanction, and a match in progress. Prints how to join it."""
    ann, bob = person("آنا", is_staff=True), person()
    play_out(quick(ann, bob))
    Sanction.objects.create(user=bob, kind=Sanction.Kind.WARNING, reason="بی‌ادبی")
    rooms.played(rooms.gathered(ann, bob, present=False), ann)  # It and its match name each other.
    match = dealt(ann, bob)
    for _ in range(3):
        step(match)
    print(json.dumps([[match.code, session_of(user)] for user in (ann, bob)]))


def dump(khouki, **site):
    rows = json.loads(khouki("dumpdata", "--all", **site))
    return sorted(rows, key=lambda row: (row["model"], str(row["pk"])))


@pytest.mark.sqlite
def test_a_backup_made_in_mid_match_plays_on_at_another_site(serve, khouki, elsewhere, tmp_path):
    server, backup = serve(KHOUKI_BACKUP_DAYS=""), tmp_path / "backup.zip"
    eventually(backups.latest)  # By default there is a daily one too.
    match = dealt(*people(2), bots=1)
    with Crowd.at(server.url, [match], up_to=6) as crowd:
        crowd.reach(6)
        call_command("backup", backup)
        before = set(logged(match))
        crowd.up_to = 9
        crowd.reach(9)
    server.kill()

    khouki("restore", backup, "--old-site-stopped")
    restored = serve(**elsewhere)
    # The same cookies work, so the secret key came along.
    players = [Player(player.code, player.session) for player in crowd.players]
    with Crowd(restored.url, players, up_to=6) as crowd:
        crowd.reach(6)
        assert [player.moves for player in players] == [6, 6]
        assert "Stop it first" in khouki("restore", backup, "--replace", fails=True)
        crowd.finish()
    assert {(n, what) for n, what in players[0].shown if n <= 6} <= before
    restored.kill()

    assert "--replace" in khouki("restore", backup, fails=True)
    aside = khouki("restore", backup, "--replace").splitlines()[0].split()[-1]
    with zipfile.ZipFile(aside) as archive:
        finished = archive.extract(backups.DATABASE, tmp_path)
    for database, ending in [
        (finished, "won"),
        (Path(elsewhere["KHOUKI_DATA_DIR"], "khouki.sqlite3"), "restored"),
    ]:
        with closing(sqlite3.connect(database)) as opened:
            assert opened.execute("SELECT end_reason FROM games_match").fetchall() == [(ending,)]


@pytest.mark.sqlite
def test_a_damaged_database_is_set_aside_and_restored(
    transactional_db, khouki, elsewhere, tmp_path
):
    name, backup = person().username, backups.make(tmp_path / "backup.zip")
    data = Path(elsewhere["KHOUKI_DATA_DIR"])
    data.mkdir()
    (data / "khouki.sqlite3").write_bytes(b"mud" * 5000)

    assert "nothing is known of deletions" in khouki("restore", backup, "--replace")
    assert name in khouki("dumpdata", "accounts.user")
    assert next(data.glob("replaced-*/khouki.sqlite3")).read_bytes() == b"mud" * 5000


@pytest.mark.cluster
def test_a_site_moved_from_sqlite_to_postgresql_plays_on(serve, khouki, elsewhere, tmp_path):
    khouki("migrate")
    seats = json.loads(khouki("shell", "-v0", "-c", f"from {__name__} import fill; fill()"))
    backup = khouki("backup").strip()

    before, data = dump(khouki), Path(elsewhere["KHOUKI_DATA_DIR"])

    moved = elsewhere | {"DATABASE_URL": database_url()}
    release_database()
    with closing(sqlite3.connect(data / "khouki.sqlite3")) as still_running:
        still_running.execute("SELECT * FROM games_match")
        assert "Stop it first" in khouki("restore", backup, fails=True, **moved)
    assert "Matches that play on: 1." in khouki("restore", backup, **moved)
    assert dump(khouki, **moved) == before
    (old_file,) = data.rglob("khouki.sqlite3")
    assert old_file.parent.name.startswith("replaced-")

    server = serve(**moved)
    assert "Stop it first" in khouki("restore", backup, "--replace", fails=True, **moved)
    with Crowd(server.url, [Player(*seat) for seat in seats], up_to=6) as crowd:
        crowd.reach(6)
        # And back again, from a PostgreSQL that is in use.
        back = {"KHOUKI_DATA_DIR": str(tmp_path / "back")}
        khouki("restore", khouki("backup", **moved).strip(), **back)
        log = json.loads(khouki("dumpdata", "games.storedmove", **back))
        assert len(log) == sum(match.move_count for match in Match.objects.all())
        crowd.finish()

    assert [match.end_reason for match in Match.objects.all()] == ["won"] * 3
    play_out(quick(person(), User.objects.get(username="آنا")))  # New rows get new ids.
    assert RatingEntry.objects.count() == 2

    server.kill()
    assert "replaced-" in khouki("restore", backup, "--replace", **moved)
    assert (RatingEntry.objects.count(), Match.objects.get(end_reason="restored").move_count) == (
        1,
        3,
    )


@pytest.mark.sqlite
def test_serve_backs_a_database_up_before_it_migrates_it(serve, khouki, elsewhere):
    khouki("migrate", "accounts")
    server = serve(**elsewhere)
    (backup,) = Path(elsewhere["KHOUKI_DATA_DIR"], "backups").iterdir()
    assert str(backup) in server.log
    with zipfile.ZipFile(backup) as archive:
        schema = archive.read(backups.DATABASE)
    assert b"accounts_user" in schema
    assert b"games_match" not in schema
