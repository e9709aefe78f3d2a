"""Backs up the database and migrates it. Retries of a failed migration reuse the same backup."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import connection

from khouki_site.operations import backup_folder, backups, next_steps, schema
from khouki_site.operations.next_steps import NeedsOperator

# This marker file is written after the pre-migration backup, and deleted once migration succeeds.
UNFINISHED = "unfinished-upgrade"


def upgrade(tell: Callable[[str], object]) -> Path:
    note = Path(settings.DATA_DIR, UNFINISHED)
    backup = _backup_of_an_earlier_try(note) or _back_up(note, tell)
    tell("Migrating the database. On a large site this can take minutes…")
    try:
        call_command("migrate", interactive=False, verbosity=0)
    except Exception as error:  # A data migration can raise anything.
        raise NeedsOperator(next_steps.after_failed_upgrade(backup, error)) from error
    note.unlink()
    tell(next_steps.after_upgrade(backup))
    return backup


def _backup_of_an_earlier_try(note: Path) -> Path | None:
    """Return the backup from before a failed migration, unless the site has run since then."""
    with suppress(FileNotFoundError):
        name, _, state = note.read_text().partition("\n")
        if state == _state() and (backup := backup_folder.folder() / name).is_file():
            return backup
    return None


def _back_up(note: Path, tell: Callable[[str], object]) -> Path:
    tell("This release changes the database. Backing it up first…")
    try:
        backup = backups.make()
    except backups.BackupFailed as error:
        raise NeedsOperator(f"The database is not migrated without a backup. {error}") from None
    note.write_text(f"{backup.name}\n{_state()}")
    return backup


def _state() -> str:
    return f"created {schema.created_at(connection)}, served {schema.last_served_at(connection)}"
