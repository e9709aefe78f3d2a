"""Runs plain SQL. The ORM takes several times longer to build a small query than to run it.

Use it only for queries that run at every move, socket or second.
"""

from collections.abc import Collection, Iterable, Sequence
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import repeat
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.backends.utils import CursorWrapper as Cursor

M = TypeVar("M", bound=models.Model)


def new_cursor() -> Cursor:
    """Open a cursor. That takes as long as a small query, so a move uses one for all its SQL."""
    return connections[DEFAULT_DB_ALIAS].cursor()


def execute(cursor: Cursor, statement: str, *values: object) -> None:
    cursor.execute(statement, _adapted(values))


def select(statement: str, *values: object) -> list[tuple[Any, ...]]:
    with new_cursor() as cursor:
        execute(cursor, statement, *values)
        rows = cursor.fetchall()
    # Both databases return times in UTC, but SQLite's are naive, so attach the time zone.
    return [
        tuple(
            [value.replace(tzinfo=UTC) if isinstance(value, datetime) else value for value in row]
        )
        for row in rows
    ]


def instances(model: type[M], condition: str, *values: object) -> list[M]:
    """Load whole rows of a model with no JSON field. `raw()` takes several times as long."""
    statement, names, durations = _layout(model)
    rows = [list(row) for row in select(f"{statement} WHERE {condition}", *values)]
    for row in rows:
        for at in durations:
            if isinstance(row[at], int):  # SQLite stores a duration as microseconds.
                row[at] = timedelta(microseconds=row[at])
    return [model.from_db(DEFAULT_DB_ALIAS, names, row) for row in rows]


def write(statement: str, *values: object) -> int:
    """Return the number of rows that the statement changed."""
    with new_cursor() as cursor:
        execute(cursor, statement, *values)
        return int(cursor.rowcount)


def write_many(statement: str, rows: Iterable[Sequence[object]]) -> None:
    with new_cursor() as cursor:
        cursor.executemany(statement, [_adapted(row) for row in rows])


def slots(values: Collection[object]) -> str:
    """Return "(%s, %s, …)", to follow IN."""
    return f"({', '.join(['%s'] * len(values)) or 'NULL'})"


def _adapted(values: Sequence[Any]) -> Sequence[Any]:
    if not any(map(isinstance, values, repeat(datetime))):
        return values
    adapt = connections[DEFAULT_DB_ALIAS].ops.adapt_datetimefield_value
    return [adapt(value) if isinstance(value, datetime) else value for value in values]


@cache
def _layout(model: type[models.Model]) -> tuple[str, list[str], list[int]]:
    """Return a SELECT of the model's columns, their attributes, and the indexes of durations."""
    fields = model._meta.concrete_fields
    assert not any(isinstance(field, models.JSONField) for field in fields)
    columns = ", ".join(f'"{field.column}"' for field in fields)
    return (
        f"SELECT {columns} FROM {model._meta.db_table}",
        [field.attname for field in fields],
        [at for at, field in enumerate(fields) if isinstance(field, models.DurationField)],
    )
