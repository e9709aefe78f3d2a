"""Raw SQL for hot queries, which take the ORM several times longer to build than to run."""

import json
from collections.abc import Collection, Iterable, Mapping
from datetime import datetime
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Model

from accounts.models import User
from games.models import Match, Seat, Seed, StoredMove


def raise_version(match_id: int, version: int) -> bool:
    sql = "UPDATE games_match SET version = version + 1 WHERE id = %s AND version = %s"
    with connection.cursor() as cursor:
        cursor.execute(sql, [match_id, version])
        return bool(cursor.rowcount)


def raise_any_version(match_id: int) -> None:
    with connection.cursor() as cursor:
        cursor.execute("UPDATE games_match SET version = version + 1 WHERE id = %s", [match_id])


def has_any_sanction(user_id: int) -> bool:
    return bool(_select("SELECT 1 FROM accounts_sanction WHERE user_id = %s LIMIT 1", user_id))


def has_version(match_id: int, version: int) -> bool:
    sql = "SELECT 1 FROM games_match WHERE id = %s AND version = %s"
    return bool(_select(sql, match_id, version))


def match_with_code(code: str) -> Match:
    for match in Match.objects.raw("SELECT * FROM games_match WHERE code = %s", [code]):
        return match
    raise Match.DoesNotExist


def seats_with_users(match_id: int) -> list[Seat]:
    sql = 'SELECT * FROM games_seat WHERE match_id = %s ORDER BY "index"'
    seats = list(Seat.objects.raw(sql, [match_id]))
    held = {seat.user_id: seat for seat in seats if seat.user_id}
    for user in User.objects.raw(
        f"SELECT * FROM accounts_user WHERE id IN {_slots(held)}", [*held]
    ):
        held[user.pk].user = user
    return seats


def seed_of(match_id: int) -> Seed:
    return Seed.objects.raw("SELECT * FROM games_seed WHERE match_id = %s", [match_id])[0]


def presence_rows(match_ids: Collection[int]) -> list[tuple[int, int | None, int]]:
    """Return (match id, user id, count of pages) for everyone who has one of the matches open."""
    sql = 'SELECT match_id, user_id, "count" FROM games_presence WHERE match_id IN '
    return _select(sql + _slots(match_ids), *match_ids)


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
    database = connections[DEFAULT_DB_ALIAS]
    fields: list[Any] = [model._meta.get_field(name) for name in values]
    return {
        f'"{field.column}"': field.get_db_prep_save(value, database)
        for field, value in zip(fields, values.values(), strict=True)
    }


def _slots(values: Collection[object]) -> str:
    return f"({', '.join(['%s'] * len(values)) or 'NULL'})"


def _select(sql: str, *values: Any) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        return list(cursor.fetchall())
