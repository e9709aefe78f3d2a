"""PostgreSQL-specific operations. All of them also work through PgBouncer in transaction mode.

In that mode each transaction may use a different server connection, so this code cannot rely on
session state or on the `options` startup parameter.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.apps import apps
from django.db import Error as DatabaseError
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

if TYPE_CHECKING:
    from psycopg import Connection

MIGRATION_LOCK = int.from_bytes(b"khouki")
TIMEOUTS_LOCK = MIGRATION_LOCK + 1
# With these timeouts, one hung Khouki process cannot keep rows locked and block the other ones.
TIMEOUTS = {"lock_timeout": "10s", "idle_in_transaction_session_timeout": "60s"}
_ROLE_DEFAULTS = """
    SELECT split_part(unnest(setconfig), '=', 1) FROM pg_db_role_setting
    WHERE setrole = (SELECT oid FROM pg_roles WHERE rolname = session_user)
    AND setdatabase IN (0, (SELECT oid FROM pg_database WHERE datname = current_database()))
"""

logger = logging.getLogger(__name__)


@contextmanager
def own_transaction() -> Iterator["Connection[Any]"]:
    import psycopg

    with (
        connection.wrap_database_errors,
        psycopg.connect(**connection.get_connection_params()) as own,
    ):
        yield own


def set_timeouts() -> None:
    """Make TIMEOUTS the role's defaults in this database, unless the role has its own."""
    try:
        with own_transaction() as own:
            # Two machines that alter the role at once would conflict.
            own.execute("SELECT pg_advisory_xact_lock(%s)", [TIMEOUTS_LOCK])
            database = connection.ops.quote_name(_one(own, "SELECT current_database()"))
            for name in TIMEOUTS.keys() - {name for (name,) in own.execute(_ROLE_DEFAULTS)}:
                setting = f"SET {name} = '{TIMEOUTS[name]}'"
                own.execute(f"ALTER ROLE SESSION_USER IN DATABASE {database} {setting}")
                # ALTER ROLE affects only new connections. Set this one too, as PgBouncer reuses it.
                own.execute(setting)
    except DatabaseError as error:
        logger.warning("Cannot set the role's %s: %s", " and ".join(TIMEOUTS), error)


@contextmanager
def migration_lock() -> Iterator[None]:
    """Hold an advisory lock. Its transaction stays open so that PgBouncer keeps the connection."""
    with own_transaction() as own:
        for name in TIMEOUTS:
            own.execute(f"SET LOCAL {name} = 0")
        own.execute("SELECT pg_advisory_xact_lock(%s)", [MIGRATION_LOCK])
        yield


def is_behind_a_pooler() -> bool:
    """Detect a connection pooler such as PgBouncer, which reports fake backend process ids."""
    with own_transaction() as own:
        return bool(_one(own, "SELECT pg_backend_pid()") != own.info.backend_pid)


def has_other_khouki_clients() -> bool:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT 1 FROM pg_stat_activity WHERE datname = current_database()"
            " AND starts_with(application_name, 'khouki ')"
            " AND application_name <> current_setting('application_name')"
        )
        return cursor.fetchone() is not None


def size() -> int:
    with own_transaction() as own:
        return int(_one(own, "SELECT pg_database_size(current_database())"))


def save_tables_as_csv(folder: Path) -> None:
    with own_transaction() as own:
        own.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        for table in _own_tables():
            query = f"COPY {connection.ops.quote_name(table)} TO STDOUT (FORMAT csv, HEADER)"
            with own.cursor().copy(query) as rows, (folder / f"{table}.csv").open("wb") as file:
                file.writelines(rows)


def drop_tables() -> None:
    with connection.cursor() as cursor:
        for table in _own_tables():
            cursor.execute(f"DROP TABLE {connection.ops.quote_name(table)} CASCADE")


def _own_tables() -> list[str]:
    """Return the site's table names, from any release, by matching their app label prefixes."""
    labels = {label for label, _name in MigrationRecorder(connection).applied_migrations()}
    labels |= {"django", *(app.label for app in apps.get_app_configs())}
    prefixes = tuple(f"{label}_" for label in labels)
    return [name for name in connection.introspection.table_names() if name.startswith(prefixes)]


def _one(own: "Connection[Any]", query: str) -> Any:
    return own.execute(query).fetchall()[0][0]
