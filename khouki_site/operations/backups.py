"""Creates backups: zip files that hold the secret key and a SQLite copy of the data.

The copy is SQLite even if the site runs on PostgreSQL, so any backup restores into either database.
"""

import fcntl
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection
from django.utils import timezone

from khouki_site.operations import backup_folder, postgresql, schema, sqlite_files, transfer
from khouki_site.operations.backup_folder import NAME, SECRET_KEY, TEMP_PREFIX, folder
from khouki_site.operations.workers import METRICS_DIR

DATABASE = "khouki.sqlite3"
EVERY = timedelta(days=1)
NICENESS = 10


class BackupFailed(Exception):
    """A backup could not be made. The message is written for the site's operator."""


def latest() -> datetime | None:
    own = backup_folder.of_this_site()
    return max((backup.made_at for backup in own if not backup.is_in_the_future), default=None)


def make_daily() -> None:
    if not settings.BACKUP_DAYS:
        return
    with _one_worker_at_a_time():
        newest = latest()
        if newest is not None and timezone.now() - newest < EVERY:
            return
        if connection.vendor == "sqlite":
            make()
        else:
            _make_in_a_subprocess()


def make(path: Path | None = None) -> Path:
    """Back up the running site to `path`, or by default to the automatic backups' folder."""
    try:
        _ensure_there_is_data()
        if path is None:
            folder().mkdir(mode=0o700, exist_ok=True)
            backup_folder.remove_drafts(folder())
            _write(path := folder() / timezone.now().strftime(NAME))
            backup_folder.rotate()
        elif path.exists():
            raise BackupFailed(f"{path} exists already.")
        else:
            _write(path)
    except (OSError, sqlite3.Error, DatabaseError) as error:
        raise BackupFailed(f"Cannot back up to {path or folder()}: {error}") from None
    return path


def has_data() -> bool:
    """Whether the database has tables. Avoids connecting to (and so creating) a missing file."""
    is_missing = connection.vendor == "sqlite" and not sqlite_files.database().exists()
    return not (is_missing or schema.is_empty(connection))


def _ensure_there_is_data() -> None:
    if not has_data():
        raise BackupFailed(
            f"The database {connection.settings_dict['NAME']} is missing or empty. "
            "Are KHOUKI_DATA_DIR and DATABASE_URL right?"
        )


@contextmanager
def _one_worker_at_a_time() -> Iterator[None]:
    folder().mkdir(mode=0o700, exist_ok=True)
    descriptor = os.open(folder(), os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def _make_in_a_subprocess() -> None:
    """Back up in a subprocess, because exporting PostgreSQL's rows here would slow the server."""
    connection.close()
    nice = ["nice", "-n", str(NICENESS)]
    result = subprocess.run(
        [*nice, sys.executable, "-m", "django", "backup"],
        env={name: value for name, value in os.environ.items() if name != METRICS_DIR},
        capture_output=True,
        text=True,
        check=False,
    )
    if result.returncode:
        raise BackupFailed(result.stderr.strip() or f"It ended with status {result.returncode}.")


def _write(path: Path) -> None:
    with tempfile.TemporaryDirectory(prefix=TEMP_PREFIX, dir=path.parent) as temp_dir:
        contents, draft = Path(temp_dir, "contents"), Path(temp_dir, "draft.zip")
        contents.mkdir()
        if connection.vendor == "sqlite":
            _copy_sqlite(contents)
        else:
            _copy_postgresql(contents)
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
                for member in contents.iterdir():
                    archive.write(member, member.name)
                archive.writestr(SECRET_KEY, settings.SECRET_KEY)
                archive.comment = backup_folder.next_label()
            file.flush()
            os.fsync(file.fileno())
        draft.rename(path)  # Atomic, so a partial backup never has the final name.


def _copy_sqlite(contents: Path) -> None:
    _ensure_room(contents, sqlite_files.database().stat().st_size)
    with (
        closing(sqlite3.connect(sqlite_files.database())) as live,
        closing(sqlite3.connect(contents / DATABASE)) as copy,
    ):
        live.backup(copy)
        copy.execute("PRAGMA journal_mode=DELETE")
        # Check the copy, because each new backup causes older, good ones to be deleted.
        if (verdict := copy.execute("PRAGMA quick_check").fetchone()[0]) != "ok":
            raise BackupFailed(f"The database is damaged: {verdict}")


def _copy_postgresql(contents: Path) -> None:
    _ensure_room(contents, postgresql.size())
    transfer.export_to(contents / DATABASE)
    # The SQLite copy lacks tables and columns that this release does not know, so add CSV files.
    if schema.is_from_a_newer_release(connection):
        postgresql.save_tables_as_csv(contents)


def _ensure_room(where: Path, database_size: int) -> None:
    """Check the free disk space first, because a full disk would stop live matches."""
    if shutil.disk_usage(where).free < 2 * database_size:
        raise BackupFailed("A backup needs twice the database's size free on its disk.")
