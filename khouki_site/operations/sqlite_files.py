import sqlite3
from contextlib import closing
from pathlib import Path

from django.db import connection


def database() -> Path:
    return Path(connection.settings_dict["NAME"]).resolve()


def logs_of(path: Path) -> list[Path]:
    return [Path(f"{path}-wal"), Path(f"{path}-shm")]


def existing_files(path: Path) -> list[Path]:
    return [file for file in (path, *logs_of(path)) if file.exists()]


def is_in_use(path: Path) -> bool:
    """Detect a running server by trying an exclusive lock, which any open connection blocks."""
    if not path.exists():
        return False
    with closing(sqlite3.connect(path, timeout=1)) as probe:
        try:
            probe.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK")
        except sqlite3.DatabaseError as error:
            return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    return False
