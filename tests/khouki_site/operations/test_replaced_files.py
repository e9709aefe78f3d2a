"""What a restore or a move sets aside has an end."""

import shutil
import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest
import time_machine
from django.db import connection
from django.utils import timezone

from accounts.models import User
from games.matches import clocks
from khouki_site.operations import backups, replaced_files, schema, transfer
from tests.matches import person

pytestmark = pytest.mark.usefixtures("this_site")


def in_days(days):
    return time_machine.travel(timezone.now() + timedelta(days=days))


def a_day_of_serving():
    clocks.beat_pulse()
    backups.make_daily()
    replaced_files.remove_old()


@pytest.fixture
def aside(settings):
    (file := settings.DATA_DIR / "old.sqlite3").touch()
    return [replaced_files.set_database_aside(), replaced_files.set_file_aside(file)]


def existing(paths):
    return [path.exists() for path in paths]


@pytest.mark.sqlite
def test_it_goes_after_the_backups_days_unless_it_was_renamed(aside, settings):
    keepsake = shutil.copy(aside[0], settings.DATA_DIR / "replaced-at-nowruz.zip")
    with in_days(6.9):
        a_day_of_serving()
    assert existing(aside) == [True, True]
    with in_days(7.1):
        a_day_of_serving()
    assert existing([*aside, keepsake]) == [False, False, True]


@pytest.mark.sqlite
def test_it_stays_while_there_is_no_later_backup_and_if_backups_are_off(aside, settings):
    with in_days(30):
        replaced_files.remove_old()
        backups.make()
        settings.BACKUP_DAYS = 0
        replaced_files.remove_old()
    assert existing(aside) == [True, True]


@pytest.mark.sqlite
def test_it_outlasts_a_jump_of_the_clock(aside):
    clocks.beat_pulse()
    with in_days(365):
        a_day_of_serving()
    assert existing(aside) == [True, True]


@pytest.mark.sqlite
def test_a_date_in_the_future_does_not_keep_it_for_longer(settings):
    with in_days(200):
        replaced_files.set_database_aside()
    for day in (0, 0.5, 7.4, 8.3, 9):
        with in_days(day):
            a_day_of_serving()
    assert list(settings.DATA_DIR.glob("replaced-*")) == []


@pytest.mark.cluster
def test_the_file_that_an_earlier_move_left_is_set_aside_if_it_adds_nothing(
    serve, this_site, settings
):
    person()
    transfer.export_to(file := settings.DATA_DIR / backups.DATABASE)

    def change(statement):
        with closing(sqlite3.connect(file)) as opened, opened:
            opened.execute(statement)

    change("UPDATE django_migrations SET applied = '2020-01-01'")  # That move did not keep it.
    change("UPDATE accounts_user SET id = id + 1")
    assert replaced_files.set_leftover_aside() is None  # Another site's.
    change("UPDATE accounts_user SET id = id - 1")

    with transfer.opened(file):
        newcomer = User.objects.db_manager("file").create_user("Newcomer")
    assert replaced_files.set_leftover_aside() is None  # The site went on in that file.
    change(f"DELETE FROM accounts_user WHERE id = {newcomer.pk}")

    assert "moved from SQLite" in serve(**this_site).log
    assert not file.exists()
    assert schema.created_at(connection).year == 2020
    assert list(settings.DATA_DIR.glob("replaced-*/khouki.sqlite3"))
