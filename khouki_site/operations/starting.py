"""Startup checks and migration."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.contrib.sessions.models import Session
from django.core.management import CommandError, call_command
from django.db import Error as DatabaseError
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from khouki_site.operations import backups, transfer

MIGRATION_LOCK = int.from_bytes(b"khouki")


def ensure_database_answers() -> None:
    if connection.vendor == "postgresql":
        import psycopg

        try:  # Bypass the pool, which would time out and hide the reason.
            psycopg.connect(**connection.get_connection_params()).close()
        except psycopg.Error as error:
            raise CommandError(f"DATABASE_URL: PostgreSQL does not answer: {error}") from None


def ensure_redis_answers() -> None:
    if settings.REDIS_URL:
        import redis

        try:
            with redis.Redis.from_url(settings.REDIS_URL, socket_timeout=5) as client:
                client.ping()
        except (redis.RedisError, TypeError, ValueError) as error:
            raise CommandError(f"REDIS_URL: Redis does not answer: {error}") from None


def migrate() -> Path | None:
    """Migrate the database. Return the path of the backup made beforehand, if any."""
    backup = None
    try:
        with _migrating_alone():
            upgrading = MigrationRecorder(connection).applied_migrations()
            if connection.vendor == "sqlite" and upgrading and not transfer.is_migrated(connection):
                backup = backups.make()
            call_command("migrate", interactive=False, verbosity=0)
    except backups.BackupFailed as error:
        raise CommandError(f"The database is not migrated without a backup. {error}") from None
    except (DatabaseError, OSError) as error:
        name = connection.settings_dict["NAME"]
        raise CommandError(f"Cannot migrate the database {name}: {error}") from None
    return backup


def key_fits_the_sessions() -> bool:
    """False if the newest sign-ins were all made under another secret key."""
    newest = Session.objects.order_by("-expire_date")[:20]
    return not newest or any(session.get_decoded() for session in newest)


def release_database() -> None:
    connection.close()
    if close_pool := getattr(connection, "close_pool", None):
        close_pool()


@contextmanager
def _migrating_alone() -> Iterator[None]:
    """Hold a lock so that one server migrates at a time. It is released if the process dies."""
    if connection.vendor == "sqlite":
        with Path(f"{connection.settings_dict['NAME']}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
        return
    try:
        with connection.cursor() as cursor:
            cursor.execute("SET lock_timeout = 0; SET idle_in_transaction_session_timeout = 0")
            cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        yield
    finally:
        release_database()
