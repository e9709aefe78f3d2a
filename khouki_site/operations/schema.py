"""Reads a database's migration state, creation time and last use, whichever release wrote it."""

from datetime import datetime

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from games.models import Pulse


def is_empty(database: BaseDatabaseWrapper) -> bool:
    return not MigrationRecorder(database).applied_migrations()


def is_migrated(database: BaseDatabaseWrapper) -> bool:
    executor = MigrationExecutor(database)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())


def is_from_a_newer_release(database: BaseDatabaseWrapper) -> bool:
    loader = MigrationLoader(database)
    squashed = {name for each in loader.disk_migrations.values() for name in each.replaces}
    return bool(loader.applied_migrations.keys() - loader.disk_migrations.keys() - squashed)


def created_at(database: BaseDatabaseWrapper) -> datetime:
    """Return the time of the first migration. It serves as the site's id, so copies preserve it."""
    first = MigrationRecorder(database).migration_qs.earliest("pk")
    return first.applied  # type: ignore[no-any-return]


def set_created_at(database: BaseDatabaseWrapper, moment: datetime) -> None:
    migrations = MigrationRecorder(database).migration_qs
    migrations.filter(pk=migrations.earliest("pk").pk).update(applied=moment)


def last_served_at(database: BaseDatabaseWrapper) -> datetime | None:
    if Pulse._meta.db_table not in database.introspection.table_names():
        return None
    return Pulse.objects.using(database.alias).values_list("at", flat=True).first()
