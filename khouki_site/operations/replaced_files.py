"""Keeps the old database as `replaced-<time>` after a restore or a move to PostgreSQL."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection
from django.db.backends.base.base import BaseDatabaseWrapper
from django.utils import timezone

from accounts.models import User
from games.models import Match
from khouki_site.operations import (
    backup_folder,
    backups,
    clock_jumps,
    postgresql,
    schema,
    sqlite_files,
    transfer,
)

NAME = "replaced-%Y%m%d-%H%M%S-%f"


def set_database_aside() -> Path:
    """Save the current database as a backup or, if that fails, as raw SQLite files or CSV."""
    with suppress(backups.BackupFailed):
        return backups.make(_new_name().with_suffix(".zip"))
    connection.close()
    aside = _new_folder()
    try:
        if connection.vendor == "postgresql":
            postgresql.save_tables_as_csv(aside)
        else:
            for file in sqlite_files.existing_files(sqlite_files.database()):
                shutil.copy(file, aside)
    except (OSError, DatabaseError):
        shutil.rmtree(aside)
        raise
    return aside


def sqlite_file_of(database: BaseDatabaseWrapper) -> Path | None:
    """The SQLite file in the data folder, if it holds the same site as this database."""
    path = Path(settings.DATA_DIR, backups.DATABASE)
    if not path.exists():
        return None
    with suppress(DatabaseError), transfer.opened(path, "moved") as file:
        if not (schema.is_empty(file) or schema.is_empty(database)) and _is_one_site(
            file, database
        ):
            return path
    return None


def set_file_aside(path: Path) -> Path:
    """Move away the SQLite file of a site that now runs on PostgreSQL."""
    aside = _new_folder()
    for file in sqlite_files.existing_files(path):
        file.rename(aside / file.name)
    return aside


def set_leftover_aside() -> Path | None:
    """Set aside the SQLite file that release 1.1.0 or older left after a move to PostgreSQL."""
    path = sqlite_file_of(connection) if connection.vendor == "postgresql" else None
    if path is None or sqlite_files.is_in_use(path) or not _adds_nothing(path):
        return None
    # The move reset the site's creation time, which is its id. Copy the original from the file, or
    # backups from before the move would count as another site's, and never be deleted.
    with transfer.opened(path) as file:
        schema.set_created_at(connection, schema.created_at(file))
    return set_file_aside(path)


def describe(aside: Path) -> str:
    kept = f"for {settings.BACKUP_DAYS} days" if settings.BACKUP_DAYS else "until you delete it"
    return f"The replaced data is kept {kept}, in {aside}"


def remove_old() -> None:
    """Delete `replaced-*` copies older than BACKUP_DAYS, if the site has been backed up since."""
    backup_folder.remove_drafts(Path(settings.DATA_DIR))
    if connection.vendor == "sqlite":
        backup_folder.remove_drafts(sqlite_files.database().parent)
    if not settings.BACKUP_DAYS or (backed_up := backups.latest()) is None:
        return
    expired = clock_jumps.time_for_deleting() - timedelta(days=settings.BACKUP_DAYS)
    for path, replaced_at in _replaced():
        with suppress(FileNotFoundError):  # Another worker may have removed the path already.
            if replaced_at > timezone.now() and not clock_jumps.time_before_jump():
                # A wrong clock put a future date in the name. Use today's, so that it expires.
                path.rename(_new_name().with_suffix(path.suffix))
            elif replaced_at < min(expired, backed_up):
                _remove(path)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink()


def _replaced() -> Iterator[tuple[Path, datetime]]:
    for path in sorted(Path(settings.DATA_DIR).glob("replaced-*")):
        with suppress(ValueError):  # Skip paths that the operator has renamed to keep them.
            yield path, datetime.strptime(path.name.removesuffix(".zip"), NAME).replace(tzinfo=UTC)


def _is_one_site(one: BaseDatabaseWrapper, other: BaseDatabaseWrapper) -> bool:
    """Whether two databases are copies of one site: same creation time, or a user in common."""
    if schema.created_at(one) == schema.created_at(other):
        return True
    # Release 1.1.0 reset the creation time when moving a site to PostgreSQL, so compare users too.
    users = User.objects.values_list("pk", "date_joined")
    return not set(users.using(one.alias)).isdisjoint(users.using(other.alias))


def _adds_nothing(path: Path) -> bool:
    """Whether every account and finished match in this SQLite file is in the site's database."""
    accounts = User.objects.exclude(kind=User.Kind.GUEST).values_list("pk", "date_joined")
    matches = Match.objects.finished().values_list("pk", "code")
    with suppress(DatabaseError), transfer.opened(path) as file:
        return all(set(rows.using(file.alias)) <= set(rows) for rows in (accounts, matches))
    return False


def _new_name() -> Path:
    return Path(settings.DATA_DIR, timezone.now().strftime(NAME))


def _new_folder() -> Path:
    (aside := _new_name()).mkdir(mode=0o700)
    (aside / backup_folder.SECRET_KEY).write_text(settings.SECRET_KEY)
    return aside
