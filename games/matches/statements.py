"""Raw SQL for hot queries, which take the ORM several times longer to build than to run."""

import json
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Model

from games.models import Match, StoredMove


def raise_version(match_id: int, version: int) -> bool:
    """Increment the match's version if it equals `version`."""
    sql = "UPDATE games_match SET version = version + 1 WHERE id = %s AND version = %s"
    with connection.cursor() as cursor:
        cursor.execute(sql, [match_id, version])
        return bool(cursor.rowcount)


def raise_any_version(match_id: int) -> None:
    with connection.cursor() as cursor:
        cursor.execute("UPDATE games_match SET version = version + 1 WHERE id = %s", [match_id])


def has_any_sanction(user_id: int) -> bool:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM accounts_sanction WHERE user_id = %s LIMIT 1", [user_id])
        return cursor.fetchone() is not None


def insert_move(**fields: Any) -> None:
    row = _row(StoredMove, fields)
    sql = f"INSERT INTO games_storedmove ({', '.join(row)}) VALUES ({', '.join(['%s'] * len(row))})"
    with connection.cursor() as cursor:
        cursor.execute(sql, [*row.values()])


def insert_moves(match_id: int, moves: Iterable[tuple[int, dict[str, Any]]], at: datetime) -> None:
    """Bulk-insert a match's first moves, given as (seat index, move) pairs."""
    sql = (
        'INSERT INTO games_storedmove (match_id, number, seat, move, "by", "at") '
        "VALUES (%s, %s, %s, %s, '', %s)"
    )
    moment = connection.ops.adapt_datetimefield_value(at)
    rows = [
        (match_id, n, seat, json.dumps(move), moment) for n, (seat, move) in enumerate(moves, 1)
    ]
    with connection.cursor() as cursor:
        cursor.executemany(sql, rows)


def update_match(match_id: int, **fields: Any) -> None:
    row = _row(Match, fields)
    sql = f"UPDATE games_match SET {', '.join(f'{column} = %s' for column in row)} WHERE id = %s"
    with connection.cursor() as cursor:
        cursor.execute(sql, [*row.values(), match_id])


def move_pulse(last: datetime, now: datetime) -> bool:
    """Set the heartbeat to `now` if it still equals `last` (compare-and-swap)."""
    sql = "UPDATE games_pulse SET at = %s WHERE id = 1 AND at = %s"
    with connection.cursor() as cursor:
        cursor.execute(sql, [*map(connection.ops.adapt_datetimefield_value, (now, last))])
        return bool(cursor.rowcount)


def _row(model: type[Model], values: Mapping[str, Any]) -> dict[str, Any]:
    """Map quoted column names to values prepared for the database."""
    database = connections[DEFAULT_DB_ALIAS]
    fields = {field.attname: field for field in model._meta.concrete_fields}
    return {
        f'"{fields[name].column}"': fields[name].get_db_prep_save(value, database)
        for name, value in values.items()
    }
