import os
import shutil
import sqlite3
import zipfile
from contextlib import closing
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
import time_machine
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils import timezone

from khouki_site.operations import backups, next_steps, schema, starting
from tests.games.moderation.scenes import administrator, browser_of
from tests.matches import person

pytestmark = pytest.mark.sqlite
NOON = datetime(2030, 1, 10, 12, tzinfo=UTC)


@pytest.fixture(autouse=True)
def own_folder(transactional_db, settings, tmp_path):
    settings.DATA_DIR = tmp_path


def on_day(day, hour=0):
    return time_machine.travel(NOON + timedelta(days=day, hours=hour), tick=False)


def days_kept():
    return sorted(int(path.name[13:15]) - NOON.day for path in backups.folder().glob("khouki-*"))


def test_a_backup_holds_the_data_and_the_key_for_its_owner_alone(settings):
    name = person().username
    assert backups.latest() is None
    with on_day(0):
        path = backups.make()
        assert backups.latest() == NOON
    assert path.stat().st_mode & 0o777 == 0o600
    with zipfile.ZipFile(path) as archive:
        assert archive.read("secret_key").decode() == settings.SECRET_KEY
        assert name.encode() in archive.read("khouki.sqlite3")


def test_one_is_made_each_day_and_the_last_seven_days_are_kept():
    for day in range(9):
        for hour in (0, 5):
            with on_day(day, hour):
                backups.make_daily()
    assert days_kept() == [2, 3, 4, 5, 6, 7, 8]


def test_neither_a_long_stop_nor_a_burst_of_backups_pushes_the_others_out(settings):
    settings.BACKUP_DAYS = 2
    for day, hour in [(0, 0), (15, 0), (15, 1), (15, 2)]:
        with on_day(day, hour):
            backups.make()
    assert days_kept() == [0, 15, 15, 15]


def test_a_backup_dated_in_the_future_stops_none_pushes_none_out_and_goes_in_its_turn(settings):
    settings.BACKUP_DAYS = 3
    for day in (0, 1, 20):
        with on_day(day):
            backups.make_daily()
    with on_day(2, 1):
        assert backups.latest() == NOON + timedelta(days=1)
        backups.make_daily()
    assert days_kept() == [0, 1, 2, 20]
    for day in (3, 4):
        with on_day(day, day):
            backups.make_daily()
    assert days_kept() == [2, 3, 4]


def test_a_clock_that_is_behind_deletes_no_backup(settings):
    settings.BACKUP_DAYS = 2
    for day in (10, 11, -5):
        with on_day(day):
            backups.make_daily()
    assert days_kept() == [-5, 10, 11]


def test_the_desk_is_not_reassured_by_a_backup_from_the_future():
    with time_machine.travel(timezone.now() + timedelta(days=200)):
        backups.make()
    assert 'class="note error" id="backup"' in browser_of(administrator()).get("/admin/").text


@pytest.fixture
def become_another_site():
    own = schema.created_at(connection)
    yield lambda created_at: schema.set_created_at(connection, created_at)
    schema.set_created_at(connection, own)


def as_release_1_1_made_it(backup):
    with zipfile.ZipFile(backup, "a") as archive:
        archive.comment = b""


def test_another_sites_backups_are_neither_rotated_nor_taken_for_this_ones(
    settings, become_another_site
):
    settings.BACKUP_DAYS = 2
    with on_day(0):
        as_release_1_1_made_it(backups.make())
    with on_day(1):
        backups.make()
    become_another_site(NOON + timedelta(days=1, hours=1))
    with on_day(1, 2):
        assert backups.latest() is None
    for day in range(2, 6):
        with on_day(day):
            backups.make_daily()
    assert days_kept() == [0, 1, 4, 5]
    assert next_steps.about_other_backups().endswith("never deleted: 2.")


def test_this_sites_backups_by_an_earlier_release_are_rotated(settings):
    settings.BACKUP_DAYS = 2
    for day in range(4):
        with on_day(day):
            backup = backups.make()
        if day < 2:
            as_release_1_1_made_it(backup)
    assert days_kept() == [2, 3]


def test_with_no_days_nothing_is_made_unasked_and_nothing_is_deleted(settings):
    settings.BACKUP_DAYS = 0
    for day in range(2):
        with on_day(day):
            backups.make_daily()
            backups.make()
    assert days_kept() == [0, 1]


def test_rotation_clears_old_drafts_and_leaves_strangers_files():
    (draft := backups.folder() / f"{backups.TEMP_PREFIX}x").mkdir(parents=True)
    os.utime(draft, (0, 0))
    (keepsake := backups.folder() / "before-nowruz.zip").touch()
    made = backups.make()
    assert set(backups.folder().iterdir()) == {keepsake, made}


def test_a_backup_overwrites_nothing_and_does_not_fill_the_disk(tmp_path, monkeypatch):
    (precious := tmp_path / "precious").write_text("mine")
    with pytest.raises(CommandError, match="exists already"):
        call_command("backup", precious)
    assert precious.read_text() == "mine"
    with pytest.raises(CommandError, match="No such file"):
        call_command("backup", tmp_path / "nowhere" / "backup.zip")

    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=1000))
    with pytest.raises(CommandError, match="free on its disk"):
        call_command("backup")
    assert list(backups.folder().iterdir()) == []


def test_a_database_that_needs_no_migration_is_not_backed_up_at_the_start():
    assert starting.migrate() is None
    assert backups.latest() is None


def altered(backup, change):
    with zipfile.ZipFile(backup) as archive:
        database = backup.parent / backups.DATABASE
        archive.extract(backups.DATABASE, backup.parent)
    change(database)
    with zipfile.ZipFile(backup, "w") as archive:
        archive.write(database, backups.DATABASE)
        archive.writestr(backups.SECRET_KEY, "key")


def from_the_future(database):
    with closing(sqlite3.connect(database)) as opened, opened:
        opened.execute(
            "INSERT INTO django_migrations VALUES (999, 'games', '9999_far', '2040-01-01')"
        )


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda path: path.unlink(), "No such file"),
        (lambda path: path.write_text("hello"), "not a whole backup"),
        (lambda path: os.truncate(path, path.stat().st_size // 2), "not a whole backup"),
        (lambda path: zipfile.ZipFile(path, "w").close(), "not a whole backup"),
        (lambda path: altered(path, lambda db: os.truncate(db, 50_000)), "not a whole backup"),
        (lambda path: altered(path, lambda db: os.truncate(db, 0)), "not a whole backup"),
        (lambda path: altered(path, from_the_future), "newer release"),
    ],
)
def test_a_bad_backup_is_refused_before_anything_is_touched(spoil, complaint):
    backup = backups.make()
    newcomer = person()
    spoil(backup)
    with pytest.raises(CommandError, match=complaint):
        call_command("restore", backup, replace=True)
    newcomer.refresh_from_db()
