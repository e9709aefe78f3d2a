"""Moves SQLite's write-ahead log into its database, in place of the automatic checkpoints.

Before 3.51.3, SQLite can lose commits when one connection checkpoints while another writes (the
"WAL-reset bug" of sqlite.org/wal.html). So the settings turn automatic checkpoints off, and these
run while the write lock is held.
"""

import sqlite3
from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.db import connection, transaction


def is_due() -> bool:
    """The first commit after a checkpoint cuts the file back to SQLITE_WAL_BYTES."""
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
