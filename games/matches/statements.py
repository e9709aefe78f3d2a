"""Plain SQL for the queries on matches that run at every move, socket or second."""

import json
from collections.abc import Collection, Iterable
from datetime import datetime
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.utils import CursorWrapper as Cursor

from accounts.models import User
from games.models import Match, Seat, Seed
from games.rules import Turn, move_to_json
from khouki_site.common.sql import execute, instances, select, slots, write, write_many

_INSERT_MOVE = (
    'INSERT INTO games_storedmove (match_id, number, seat, move, "by", "at") '
    "VALUES (%s, %s, %s, %s, %s, %s)"
)


def raise_version(cursor: Cursor, match_id: int, version: int) -> bool:
    sql = "UPDATE games_match SET version = version + 1 WHERE id = %s AND version = %s"
    execute(cursor, sql, match_id, version)
    return bool(cursor.rowcount)


def raise_any_version(cursor: Cursor, match_id: int) -> None:
    execute(cursor, "UPDATE games_match SET version = version + 1 WHERE id = %s", match_id)


def has_any_sanction(cursor: Cursor, user_id: int) -> bool:
    execute(cursor, "SELECT 1 FROM accounts_sanction WHERE user_id = %s LIMIT 1", user_id)
    return bool(cursor.fetchall())


def has_version(match_id: int, version: int) -> bool:
    sql = "SELECT 1 FROM games_match WHERE id = %s AND version = %s"
    return bool(select(sql, match_id, version))


def match_with_code(code: str) -> Match:
    if found := instances(Match, "code = %s", code):
        return found[0]
    raise Match.DoesNotExist


def seats_with_users(match_id: int) -> list[Seat]:
    seats = instances(Seat, 'match_id = %s ORDER BY "index"', match_id)
    held = {seat.user_id: seat for seat in seats if seat.user_id}
    for user in instances(User, f"id IN {slots(held)}", *held):
        held[user.pk].user = user
    return seats


def seed_of(match_id: int) -> tuple[bytes, list[object] | None]:
    """Return the match's shuffle seed, and its preset deck orders (`Seed.piles`) if it has any."""
    sql = "SELECT secret, CAST(piles AS text) FROM games_seed WHERE match_id = %s"
    for secret, piles in select(sql, match_id):
        return bytes(secret), json.loads(piles or "null")
    raise Seed.DoesNotExist


def presence_rows(match_ids: Collection[int]) -> list[tuple[int, int | None, int]]:
    """Return (match id, user id, count) rows. A row with no user counts anonymous visitors."""
    sql = 'SELECT match_id, user_id, "count" FROM games_presence WHERE match_id IN '
    return select(sql + slots(match_ids), *match_ids)


def insert_presence(rows: Iterable[tuple[str, int | None, int | None, int | None, int]]) -> None:
    """Each row is (server process name, match id, room id, user id, count of visitors)."""
    columns = 'worker_id, match_id, room_id, user_id, "count"'
    write_many(f"INSERT INTO games_presence ({columns}) VALUES (%s, %s, %s, %s, %s)", rows)


def deadlines_until(until: datetime, *, most: int) -> list[tuple[int, datetime]]:
    sql = "SELECT id, deadline FROM games_match WHERE deadline <= %s ORDER BY deadline LIMIT %s"
    return select(sql, until, most)


def insert_move(
    cursor: Cursor, match_id: int, number: int, turn: Turn, *, by: str, at: datetime
) -> None:
    move = json.dumps(move_to_json(turn.move))
    execute(cursor, _INSERT_MOVE, match_id, number, turn.seat, move, by, at)


def insert_moves(match_id: int, turns: Iterable[Turn], at: datetime) -> None:
    """Bulk-insert a match's first moves."""
    rows = (
        (match_id, number, seat, json.dumps(move_to_json(move)), "", at)
        for number, (seat, move) in enumerate(turns, 1)
    )
    write_many(_INSERT_MOVE, rows)


def update_match(cursor: Cursor, match_id: int, **values: Any) -> None:
    database = connections[DEFAULT_DB_ALIAS]
    fields: list[Any] = [Match._meta.get_field(name) for name in values]
    columns = ", ".join(f'"{field.column}" = %s' for field in fields)
    row = (
        field.get_db_prep_save(value, database)
        for field, value in zip(fields, values.values(), strict=True)
    )
    execute(cursor, f"UPDATE games_match SET {columns} WHERE id = %s", *row, match_id)


def last_pulse() -> datetime | None:
    return next((at for (at,) in select("SELECT at FROM games_pulse WHERE id = 1")), None)


def move_pulse(last: datetime, now: datetime) -> bool:
    """Set the heartbeat to `now` if it still equals `last` (compare-and-swap)."""
    return bool(write("UPDATE games_pulse SET at = %s WHERE id = 1 AND at = %s", now, last))
