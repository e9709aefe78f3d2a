import fcntl
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from django.conf import settings
from django.contrib.sessions.models import Session
from django.core.management import CommandError, call_command
from django.db import Error as DatabaseError
from django.db import connection

from khouki_site.operations import (
    backup_folder,
    backups,
    next_steps,
    postgresql,
    schema,
    sqlite_files,
    upgrading,
)
from khouki_site.operations.next_steps import NeedsOperator

RESTART_WAIT = 5  # Seconds to wait for a previous server process to finish stopping.


@contextmanager
def serving_alone() -> Iterator[None]:
    """Hold a file lock so that only one server uses a SQLite database. A crash releases it."""
    if connection.vendor != "sqlite":
        yield
        return
    database = sqlite_files.database()
    try:
        lock = Path(f"{database}.serving").open("w")  # noqa: SIM115
    except OSError as error:
        raise CommandError(f"Cannot lock the database {database}: {error}") from None
    with lock:
        if not _lock_within(lock, RESTART_WAIT):
            raise CommandError(
                f"Another Khouki server is running on {database}. Two would not hear of each "
                "other's moves. Stop that one, or give this one its own KHOUKI_DATA_DIR."
            )
        yield


def ensure_database_answers() -> None:
    """Check that PostgreSQL responds, and set its timeouts. Call this before any other query."""
    if connection.vendor == "postgresql":
        try:  # Connect directly: the pool would report only a timeout, not why connecting failed.
            with postgresql.own_transaction() as own:
                own.execute("SELECT 1")  # PgBouncer may connect even if PostgreSQL is down.
        except DatabaseError as error:
            raise CommandError(f"DATABASE_URL: PostgreSQL does not answer: {error}") from None
        postgresql.set_timeouts()


def ensure_redis_answers() -> None:
    if settings.REDIS_URL:
        import redis

        try:
            with redis.Redis.from_url(settings.REDIS_URL, socket_timeout=5) as client:
                client.ping()
        except (redis.RedisError, TypeError, ValueError) as error:
            raise CommandError(f"REDIS_URL: Redis does not answer: {error}") from None


def migrate(tell: Callable[[str], object] = lambda news: None) -> Path | None:
    """Migrate the database. Return the path of the backup made beforehand, if any."""
    name = connection.settings_dict["NAME"]
    try:
        with migration_lock():
            if not backups.has_data():
                _ensure_no_site_was_lost()
                tell(f"Creating the database {name}…")
            elif schema.is_from_a_newer_release(connection):
                raise NeedsOperator(next_steps.for_a_newer_database())
            elif not schema.is_migrated(connection):
                return upgrading.upgrade(tell)
            call_command("migrate", interactive=False, verbosity=0)
    except (DatabaseError, OSError) as error:
        raise CommandError(f"Cannot migrate the database {name}: {error}") from None
    return None


def key_fits_the_sessions() -> bool:
    """Return False if none of the newest sessions can be decoded with the current secret key."""
    newest = Session.objects.order_by("-expire_date")[:20]
    return not newest or any(session.get_decoded() for session in newest)


def release_database() -> None:
    connection.close()
    if close_pool := getattr(connection, "close_pool", None):
        close_pool()


@contextmanager
def migration_lock() -> Iterator[None]:
    """Hold a lock so that one process migrates or restores at a time. A crash releases the lock."""
    if connection.vendor == "sqlite":
        with Path(f"{sqlite_files.database()}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
        return
    try:
        with postgresql.migration_lock():
            yield
    finally:
        release_database()


def _ensure_no_site_was_lost() -> None:
    if found := backup_folder.of_any_site():
        raise NeedsOperator(next_steps.for_a_lost_database(found[0].path))


def _lock_within(file: TextIO, seconds: float) -> bool:
    give_up = time.monotonic() + seconds
    while time.monotonic() < give_up:
        with suppress(BlockingIOError):
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return True
        time.sleep(0.1)
    return False
