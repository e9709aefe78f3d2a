"""Making and rotating backups.

A backup is a zip of the secret key and a SQLite copy of the data, even if the site runs on
PostgreSQL. Any backup therefore restores into either database.
"""

import os
import shutil
import sqlite3
import tempfile
import time
import zipfile
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection
from django.utils import timezone

from khouki_site.operations import transfer

DATABASE, SECRET_KEY = "khouki.sqlite3", "secret_key"
NAME = "khouki-%Y%m%d-%H%M%S-%f.zip"
TEMP_PREFIX = ".khouki-draft-"
EVERY = timedelta(days=1)


class BackupFailed(Exception):
    """`str()` tells the operator why."""


def folder() -> Path:
    return Path(settings.DATA_DIR, "backups")


def latest() -> datetime | None:
    """When the newest backup in the data folder was made."""
    return max(_kept(), default=None)


def make_daily() -> None:
    """Make the daily backup if it is due, on SQLite only.

    Exporting PostgreSQL is too slow for a server process, so there the operator schedules the
    `backup` command.
    """
    if settings.BACKUP_DAYS and connection.vendor == "sqlite":
        newest = latest()
        if newest is None or timezone.now() - newest >= EVERY:
            make()


def make(path: Path | None = None) -> Path:
    """Back up the running site to `path`, or by default to the rotated backups folder."""
    try:
        if path is None:
            folder().mkdir(mode=0o700, exist_ok=True)
            _write(path := folder() / timezone.now().strftime(NAME))
            _rotate()
        elif path.exists():
            raise BackupFailed(f"{path} exists already.")
        else:
            _write(path)
    except (OSError, sqlite3.Error, DatabaseError, transfer.NotMigrated) as error:
        raise BackupFailed(f"Cannot back up to {path or folder()}: {error}") from None
    return path


def _write(path: Path) -> None:
    with tempfile.TemporaryDirectory(prefix=TEMP_PREFIX, dir=path.parent) as temp_dir:
        database, draft = Path(temp_dir, DATABASE), Path(temp_dir, path.name + ".part")
        if connection.vendor == "sqlite":
            _copy_sqlite(Path(connection.settings_dict["NAME"]), database)
        else:
            transfer.export_to(database)
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
                archive.write(database, DATABASE)
                archive.writestr(SECRET_KEY, settings.SECRET_KEY)
            file.flush()
            os.fsync(file.fileno())
        draft.rename(path)  # Atomic, so a partial backup never has the final name.


def _copy_sqlite(source: Path, target: Path) -> None:
    if not source.exists():
        raise BackupFailed(f"There is no database at {source}. Is KHOUKI_DATA_DIR right?")
    # A backup that filled the disk would stop the matches.
    if shutil.disk_usage(target.parent).free < 2 * source.stat().st_size:
        raise BackupFailed("A backup needs twice the database's size free on its disk.")
    with closing(sqlite3.connect(source)) as live, closing(sqlite3.connect(target)) as copy:
        live.backup(copy)
        copy.execute("PRAGMA journal_mode=DELETE")
        # A damaged copy must not push good ones out of the rotation.
        if (verdict := copy.execute("PRAGMA quick_check").fetchone()[0]) != "ok":
            raise BackupFailed(f"The database is damaged: {verdict}")


def _kept() -> dict[datetime, Path]:
    found = {}
    for path in folder().glob("*.zip"):
        with suppress(ValueError):
            found[datetime.strptime(path.name, NAME).replace(tzinfo=UTC)] = path
    return found


def _rotate() -> None:
    """Delete old backups.

    Only days that have a backup are counted, so neither long downtime nor many backups in one day
    empties the folder.
    """
    kept = _kept()
    days = sorted({moment.date() for moment in kept}, reverse=True)
    for moment, path in kept.items():
        if settings.BACKUP_DAYS and moment.date() not in days[: settings.BACKUP_DAYS]:
            path.unlink(missing_ok=True)
    for temp_dir in folder().glob(f"{TEMP_PREFIX}*"):  # Temporary folders left by a killed process.
        with suppress(FileNotFoundError):
            if time.time() - temp_dir.stat().st_mtime > EVERY.total_seconds():
                shutil.rmtree(temp_dir)
