"""Restores a backup over the site's data.

The work is done on a temporary copy (the draft), which then replaces the database atomically. A
restore that fails or is killed therefore leaves the site unchanged.
"""

import os
import sqlite3
import tempfile
import time
import zipfile
from contextlib import ExitStack
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import DEFAULT_DB_ALIAS, connection
from django.db import Error as DatabaseError
from django.utils import timezone

from accounts.models import User
from khouki_site.operations import (
    backups,
    catching_up,
    health,
    postgresql,
    replaced_files,
    schema,
    sqlite_files,
    starting,
    transfer,
)
from khouki_site.operations.backup_folder import DAMAGED, SECRET_KEY, TEMP_PREFIX
from khouki_site.operations.replaced_data import ALIAS as REPLACED


class RestoreFailed(Exception):
    """A backup could not be restored. The message is written for the site's operator."""


def restore(path: Path, *, replace: bool, old_site_stopped: bool) -> tuple[str, list[str]]:
    """Restore the backup at `path`. Return its secret key, and a report for the operator."""
    starting.ensure_database_answers()
    try:
        with starting.migration_lock(), _temporary_folder() as temp_dir:
            draft = Path(temp_dir, backups.DATABASE)
            key = _unpack(path, draft)
            if _is_in_use():
                raise RestoreFailed("Khouki is running on this database. Stop it first.")
            occupied = _has_players()
            if occupied and not replace:
                raise RestoreFailed("This site has data. Add --replace to put the backup over it.")
            moved_file = None if occupied else _file_being_moved(draft)
            report = _prepare(draft, occupied, moved_file, old_site_stopped=old_site_stopped)
            aside = replaced_files.set_database_aside() if occupied else None
            _put_in_place(draft, key)
            if moved_file:
                aside = replaced_files.set_file_aside(moved_file)
    except (OSError, sqlite3.Error, DatabaseError) as error:
        raise RestoreFailed(f"Cannot restore {path}: {error}") from None
    where = [replaced_files.describe(aside)] if aside else []
    return key, [*where, f"Restored {path}", *report]


def _temporary_folder() -> tempfile.TemporaryDirectory[str]:
    """Make a temporary folder, next to the SQLite file if any, so that renaming is atomic."""
    parent = sqlite_files.database().parent if connection.vendor == "sqlite" else settings.DATA_DIR
    return tempfile.TemporaryDirectory(prefix=TEMP_PREFIX, dir=parent)


def _unpack(path: Path, draft: Path) -> str:
    try:
        with zipfile.ZipFile(path) as archive:
            key = archive.read(SECRET_KEY).decode()
            archive.extract(backups.DATABASE, draft.parent)
        with transfer.opened(draft) as file, file.cursor() as cursor:
            is_sound = cursor.execute("PRAGMA quick_check").fetchone() == ("ok",)
            is_whole = is_sound and key and not schema.is_empty(file)
            is_newer = schema.is_from_a_newer_release(file)
    except (*DAMAGED, DatabaseError):
        is_whole = False
    if not is_whole:
        raise RestoreFailed(f"{path} is not a whole backup of Khouki.")
    if is_newer:
        raise RestoreFailed(f"{path} comes from a newer release of Khouki. Upgrade first.")
    return key


def _is_in_use() -> bool:
    if connection.vendor == "sqlite":
        connection.close()
        return sqlite_files.is_in_use(sqlite_files.database())
    # PgBouncer keeps connections open after Khouki stops, so they do not prove that it runs.
    if postgresql.is_behind_a_pooler():
        return _pulse_beats()
    return postgresql.has_other_khouki_clients()


def _pulse_beats() -> bool:
    """Whether a server is running, judged by the timestamp that it writes every second."""
    if (last := schema.last_served_at(connection)) is None:
        return False
    lost_at = min(last, timezone.now()) + health.PULSE_LOST_AFTER
    while timezone.now() < lost_at and schema.last_served_at(connection) == last:
        time.sleep(0.2)
    return schema.last_served_at(connection) != last


def _has_players() -> bool:
    try:
        tables = connection.introspection.table_names() if backups.has_data() else []
        return User._meta.db_table in tables and User.objects.exists()
    except DatabaseError:
        return True  # Assume that a corrupt database still holds data worth keeping.


def _file_being_moved(draft: Path) -> Path | None:
    """When moving to PostgreSQL, return the SQLite file that the backup was made from, if any."""
    if connection.vendor == "sqlite":
        return None
    with transfer.opened(draft) as file:
        moved_file = replaced_files.sqlite_file_of(file)
    if moved_file and sqlite_files.is_in_use(moved_file):
        raise RestoreFailed(f"Khouki is running on {moved_file}. Stop it first.")
    return moved_file


def _prepare(
    draft: Path, occupied: bool, moved_file: Path | None, *, old_site_stopped: bool
) -> list[str]:
    """Migrate the unpacked backup, and add later changes from the database that it replaces.

    Meanwhile the backup is Django's default database, so that ordinary queries act on it.
    """
    with ExitStack() as databases:
        if moved_file:
            databases.enter_context(transfer.opened(moved_file, REPLACED))
        elif occupied:
            databases.enter_context(transfer.site_opened_as(REPLACED))
        databases.enter_context(transfer.opened(draft, DEFAULT_DB_ALIAS))
        call_command("migrate", interactive=False, verbosity=0)
        return catching_up.catch_up(
            has_replaced_data=occupied or bool(moved_file),
            is_a_move=bool(moved_file),
            old_site_stopped=old_site_stopped,
        )


def _put_in_place(draft: Path, key: str) -> None:
    # Write the key to a temporary file first, so that a full disk is found before data is replaced.
    with tempfile.TemporaryDirectory(prefix=TEMP_PREFIX, dir=settings.DATA_DIR) as temp_dir:
        (key_draft := Path(temp_dir, SECRET_KEY)).write_text(key)
        os.sync()
        if connection.vendor == "sqlite":
            connection.close()
            for log in sqlite_files.logs_of(sqlite_files.database()):
                log.unlink(missing_ok=True)  # SQLite would apply an old WAL to the new file.
            draft.replace(sqlite_files.database())
        else:
            transfer.import_from(draft)
        key_draft.replace(Path(settings.DATA_DIR, SECRET_KEY))
    os.sync()
