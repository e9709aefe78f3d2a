"""Copies every row, with its id, between a SQLite file and the site's PostgreSQL database."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model
from django.db.utils import ConnectionHandler

from khouki_site.operations import postgresql, schema

BATCH = 2000


def opened(path: Path, alias: str = "file") -> AbstractContextManager[BaseDatabaseWrapper]:
    """Open a SQLite file as a Django database connection, visible only to the calling thread."""
    return _connected(alias, {"ENGINE": "django.db.backends.sqlite3", "NAME": str(path)})


def site_opened_as(alias: str) -> AbstractContextManager[BaseDatabaseWrapper]:
    options = connection.settings_dict["OPTIONS"].copy()
    options.pop("pool", None)
    return _connected(alias, {**connection.settings_dict, "OPTIONS": options})


@contextmanager
def _connected(alias: str, config: dict[str, Any]) -> Iterator[BaseDatabaseWrapper]:
    default = connections[DEFAULT_DB_ALIAS]
    database = ConnectionHandler({DEFAULT_DB_ALIAS: {}, alias: config}).create_connection(alias)
    connections[alias] = database
    try:
        yield database
    finally:
        database.close()
        del connections[alias]
        connections[DEFAULT_DB_ALIAS] = default  # Needed if `alias` was "default".


def export_to(path: Path) -> None:
    with opened(path) as file:
        models = _create_tables(like=connection, target=file)
        with transaction.atomic(), connection.cursor() as cursor:
            # Read all tables from one consistent snapshot, without blocking writes.
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            _copy_rows(models, source=connection, target=file)


def import_from(path: Path) -> None:
    """Replace the site's PostgreSQL tables with the SQLite file's contents, in one transaction."""
    with opened(path) as file, transaction.atomic():
        postgresql.drop_tables()
        models = _create_tables(like=file, target=connection)
        with connection.cursor() as cursor:
            # Django's migrations make new foreign keys IMMEDIATE for the rest of the transaction.
            # Defer their checks to the commit, so that the tables can be filled in any order.
            cursor.execute("SET CONSTRAINTS ALL DEFERRED")
        _copy_rows(models, source=file, target=connection)


def _create_tables(*, like: BaseDatabaseWrapper, target: BaseDatabaseWrapper) -> list[type[Model]]:
    """Migrate `target` to the same state as the database `like`. Return the historical models."""
    applied = MigrationRecorder(like).applied_migrations()
    executor = MigrationExecutor(target)
    everything = executor.migration_plan(executor.loader.graph.leaf_nodes())
    plan = [(step, False) for step, _ in everything if (step.app_label, step.name) in applied]
    models = executor.migrate([], plan=plan).apps.get_models(include_auto_created=True)
    schema.set_created_at(target, schema.created_at(like))
    return [model for model in models if model._meta.managed and not model._meta.proxy]


def _copy_rows(
    models: list[type[Model]], *, source: BaseDatabaseWrapper, target: BaseDatabaseWrapper
) -> None:
    tables = [model._meta.db_table for model in models]
    # Foreign keys are checked at the commit, so the order of the tables does not matter.
    with transaction.atomic(using=target.alias), target.cursor() as cursor:
        # Empty the tables first, because migrations may have inserted rows.
        for statement in target.ops.sql_flush(no_style(), tables):
            cursor.execute(statement)
        for model in models:
            _copy_table(model, source, target)
        for statement in target.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def _copy_table(
    model: type[Model], source: BaseDatabaseWrapper, target: BaseDatabaseWrapper
) -> None:
    # Raw SQL is used because bulk_create() would overwrite auto_now fields.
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
