"""Restoring a backup over the site's data."""

import os
import shutil
import sqlite3
import tempfile
import time
import zipfile
import zlib
from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.contrib.auth import get_user_model
from django.db import Error as DatabaseError
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from games.models import Pulse
from khouki_site.operations import backups, health, postgresql, starting, transfer


class RestoreFailed(Exception):
    """`str()` tells the operator why."""


def restore(path: Path, *, replace: bool) -> tuple[str, Path | None]:
    """Return the backup's secret key, and the path where any replaced data was saved."""
    try:
        with tempfile.TemporaryDirectory(dir=settings.DATA_DIR) as temp_dir:
            database = Path(temp_dir, backups.DATABASE)
            key = _unpack(path, database)
            starting.ensure_database_answers()
            if _in_use():
                raise RestoreFailed("Khouki is running on this database. Stop it first.")
            occupied = _has_players()
            if occupied and not replace:
                raise RestoreFailed("This site has data. Add --replace to put the backup over it.")
            replaced = _set_aside() if occupied else None
            _put_in_place(database)
            _keep_key(key, Path(temp_dir, backups.SECRET_KEY))
    except (OSError, sqlite3.Error, DatabaseError) as error:
        raise RestoreFailed(f"Cannot restore {path}: {error}") from None
    return key, replaced


def _unpack(path: Path, database: Path) -> str:
    try:
        with zipfile.ZipFile(path) as archive:
            key = archive.read(backups.SECRET_KEY).decode()
            archive.extract(backups.DATABASE, database.parent)
        with transfer.opened(database) as file, file.cursor() as cursor:
            sound = cursor.execute("PRAGMA quick_check").fetchone() == ("ok",)
            loader = MigrationLoader(file)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, DatabaseError):
        sound = False
    if not (sound and key and loader.applied_migrations):
        raise RestoreFailed(f"{path} is not a whole backup of Khouki.")
    squashed = {name for each in loader.disk_migrations.values() for name in each.replaces}
    if loader.applied_migrations.keys() - loader.disk_migrations.keys() - squashed:
        raise RestoreFailed(f"{path} comes from a newer release of Khouki. Upgrade first.")
    return key


def _in_use() -> bool:
    if connection.vendor == "postgresql":
        if postgresql.is_behind_a_pooler():  # Its connections outlive the server that used them.
            return _pulse_beats()
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT 1 FROM pg_stat_activity WHERE datname = current_database()"
                " AND starts_with(application_name, 'khouki ')"
                " AND application_name <> current_setting('application_name')"
            )
            return cursor.fetchone() is not None
    connection.close()
    with closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=1)) as probe:
        try:
            # Every open connection holds a shared lock, and a server always has some open.
            probe.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK")
        except sqlite3.DatabaseError as error:
            return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    return False


def _pulse_beats() -> bool:
    """Watch the timekeepers' pulse until it changes, or is too old to be a running server's."""
    if Pulse._meta.db_table not in connection.introspection.table_names():
        return False
    pulse = Pulse.objects.values_list("at", flat=True)
    if (last := pulse.first()) is None:
        return False
    lost_at = min(last, timezone.now()) + health.PULSE_LOST_AFTER
    while timezone.now() < lost_at and pulse.first() == last:
        time.sleep(0.2)
    return pulse.first() != last


def _has_players() -> bool:
    users = get_user_model()
    try:
        tables = connection.introspection.table_names()
        return users._meta.db_table in tables and users._base_manager.exists()
    except DatabaseError:
        return True  # A damaged file may still be worth something.


def _set_aside() -> Path:
    aside = Path(settings.DATA_DIR, f"replaced-{timezone.now():%Y%m%d-%H%M%S-%f}.zip")
    if connection.vendor != "sqlite":
        starting.migrate()
        return backups.make(aside)
    connection.close()
    try:
        return backups.make(aside)
    except backups.BackupFailed:  # The database may be damaged, so copy its raw files instead.
        aside = aside.with_suffix("")
        aside.mkdir(mode=0o700)
        for file in [*_sqlite_files(), Path(settings.DATA_DIR, backups.SECRET_KEY)]:
            if file.exists():
                shutil.copy(file, aside)
        return aside


def _put_in_place(database: Path) -> None:
    if connection.vendor == "sqlite":
        connection.close()
        live, *logs = _sqlite_files()
        for log in logs:  # The old database's log would be replayed into the new one.
            log.unlink(missing_ok=True)
        shutil.move(database, live)
    else:
        starting.migrate()
        transfer.import_from(database)
    starting.migrate()


def _sqlite_files() -> list[Path]:
    return [Path(f"{connection.settings_dict['NAME']}{end}") for end in ("", "-wal", "-shm")]


def _keep_key(key: str, draft: Path) -> None:
    draft.touch(mode=0o600)
    draft.write_text(key)
    draft.replace(Path(settings.DATA_DIR, backups.SECRET_KEY))
    os.sync()
