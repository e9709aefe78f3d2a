import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from django.conf import settings
from django.db import connection

from khouki_site.operations import checkpoints
from tests.servers import eventually

pytestmark = [pytest.mark.sqlite, pytest.mark.django_db(transaction=True)]


def write_a_long_log():
    with connection.cursor() as cursor:
        size = 2 * settings.SQLITE_WAL_BYTES
        cursor.execute(
            "INSERT INTO django_session VALUES ('a', zeroblob(%s), '2020-01-01')", [size]
        )
        cursor.execute("DELETE FROM django_session")


def test_no_commit_checkpoints_by_itself():
    with connection.cursor() as cursor:
        assert cursor.execute("PRAGMA wal_autocheckpoint").fetchone() == (0,)


def test_nobody_can_write_during_a_checkpoint(monkeypatch):
    tries = []

    class Watched(sqlite3.Connection):
        def execute(self, sql):
            with closing(connect(connection.settings_dict["NAME"], timeout=0)) as writer:
                with pytest.raises(sqlite3.OperationalError, match="locked"):
                    writer.execute("BEGIN IMMEDIATE")
                tries.append(sql)
            return super().execute(sql)

    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda name: connect(name, factory=Watched))
    checkpoints.checkpoint()
    assert tries == ["PRAGMA wal_checkpoint(PASSIVE)"]


def test_a_server_keeps_the_log_short(server):
    write_a_long_log()
    log = Path(f"{connection.settings_dict['NAME']}-wal")
    eventually(lambda: log.stat().st_size <= settings.SQLITE_WAL_BYTES)
