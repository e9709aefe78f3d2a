"""Runs plain SQL. The ORM takes several times longer to build a small query than to run it.

Use it only for queries that run at every move, socket or second.
"""

from collections.abc import Collection, Iterable
from datetime import UTC, datetime
from typing import Any

from django.db import connection


def select(statement: str, *values: object) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(statement, _adapted(values))
        return [tuple(map(_aware, row)) for row in cursor.fetchall()]


def write(statement: str, *values: object) -> int:
    """Return the number of rows that the statement changed."""
    with connection.cursor() as cursor:
        cursor.execute(statement, _adapted(values))
        return int(cursor.rowcount)


def write_many(statement: str, rows: Iterable[Iterable[object]]) -> None:
    with connection.cursor() as cursor:
        cursor.executemany(statement, [_adapted(row) for row in rows])


def slots(values: Collection[object]) -> str:
    """Return "(%s, %s, …)", to follow IN."""
    return f"({', '.join(['%s'] * len(values)) or 'NULL'})"


def _adapted(values: Iterable[Any]) -> list[Any]:
    return [
        connection.ops.adapt_datetimefield_value(value) if isinstance(value, datetime) else value
        for value in values
    ]


def _aware(value: object) -> object:
    """Both databases give times in UTC, but SQLite does not say so."""
    return value.replace(tzinfo=UTC) if isinstance(value, datetime) else value
