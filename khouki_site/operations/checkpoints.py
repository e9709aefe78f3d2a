"""Runs SQLite's WAL checkpoints while holding the write lock. Automatic checkpoints are off.

Before 3.51.3, SQLite can lose commits when one connection checkpoints while another writes (the
"WAL-reset bug" of sqlite.org/wal.html).
"""

import sqlite3
from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.db import connection, transaction


def is_due() -> bool:
    """Whether the WAL file exceeds SQLITE_WAL_BYTES, the size it shrinks to after a checkpoint."""
    log = Path(f"{settings.DATABASES['default']['NAME']}-wal")
    return log.exists() and log.stat().st_size > settings.SQLITE_WAL_BYTES


def checkpoint() -> None:
    # A connection cannot checkpoint inside its own transaction, so a second one does.
    with (
        transaction.atomic(),
        connection.wrap_database_errors,
        closing(sqlite3.connect(connection.settings_dict["NAME"])) as other,
    ):
        other.execute("PRAGMA wal_checkpoint(PASSIVE)")
