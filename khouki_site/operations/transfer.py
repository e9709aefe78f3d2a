"""Copies every row, with its id, between a SQLite file and the site's database."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from django.apps import apps
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model
from django.db.utils import ConnectionHandler

FILE = "file"
BATCH = 2000


class NotMigrated(Exception):
    def __str__(self) -> str:
        return "the database is not at this release's migrations. Run `migrate` first."


def is_migrated(database: BaseDatabaseWrapper) -> bool:
    executor = MigrationExecutor(database)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())


@contextmanager
def opened(path: Path) -> Iterator[BaseDatabaseWrapper]:
    """Open a SQLite file as a second database connection, for this thread only."""
    config = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(path)}
    file = ConnectionHandler({DEFAULT_DB_ALIAS: {}, FILE: config}).create_connection(FILE)
    connections[FILE] = file
    try:
        yield file
    finally:
        file.close()
        del connections[FILE]


def export_to(path: Path) -> None:
    if not is_migrated(connection):
        raise NotMigrated
    with opened(path) as file:
        _migrate(file)
        with transaction.atomic(), connection.cursor() as cursor:
            # Read all tables from one consistent snapshot, without blocking writes.
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            _replace_rows(source=connection, target=file)


def import_from(path: Path) -> None:
    """Replace all rows of the site's migrated database, or on any failure none."""
    with opened(path) as file:
        _migrate(file)
        _replace_rows(source=file, target=connection)


def _migrate(database: BaseDatabaseWrapper) -> None:
    executor = MigrationExecutor(database)
    executor.migrate(executor.loader.graph.leaf_nodes())


def _replace_rows(*, source: BaseDatabaseWrapper, target: BaseDatabaseWrapper) -> None:
    everything = apps.get_models(include_auto_created=True)
    models = [model for model in everything if model._meta.managed and not model._meta.proxy]
    tables = [model._meta.db_table for model in models]
    # Foreign keys are checked at the commit, so the order of the tables does not matter.
    with transaction.atomic(using=target.alias), target.cursor() as cursor:
        for statement in target.ops.sql_flush(no_style(), tables):
            cursor.execute(statement)
        for model in models:
            _copy_table(model, source, target)
        for statement in target.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def _copy_table(
    model: type[Model], source: BaseDatabaseWrapper, target: BaseDatabaseWrapper
) -> None:
    # Not bulk_create(), which would stamp auto_now fields afresh.
    fields, quote = model._meta.local_concrete_fields, target.ops.quote_name
    columns = ", ".join(quote(str(field.column)) for field in fields)
    blanks = ", ".join(["%s"] * len(fields))
    insert = f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({blanks})"
    stored = model._base_manager.using(source.alias).order_by()
    rows = (
        [field.get_db_prep_save(value, target) for field, value in zip(fields, row, strict=True)]
        for row in stored.values_list(*(field.attname for field in fields)).iterator(BATCH)
    )
    with target.cursor() as cursor:
        while batch := list(islice(rows, BATCH)):
            cursor.executemany(insert, batch)
