"""Bulk-inserts made-up finished matches (`Draft`), with the rows that real play would create."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any

from django.db import connection
from django.db.models import Expression, Model

from games.demo.drafts import MOVE_TAKES, Draft
from games.models import Match, MatchEvent, RatingEntry, Seat, Seed, StoredMove


def store(drafts: Sequence[Draft]) -> None:
    Match.objects.bulk_create(draft.match for draft in drafts)
    for draft in drafts:
        for seat in draft.seats:
            seat.match_id = draft.match.pk
    Seat.objects.bulk_create(seat for draft in drafts for seat in draft.seats)
    Seed.objects.bulk_create(
        Seed(match_id=draft.match.pk, secret=draft.game.seed) for draft in drafts
    )
    MatchEvent.objects.bulk_create(event for draft in drafts for event in _events(draft))
    RatingEntry.objects.bulk_create(_entry(draft) for draft in drafts if draft.match.rated)
    moves = (row for draft in drafts for row in _move_rows(draft))
    insert_like(StoredMove(), ("match_id", "number", "seat", "move", "at"), moves)


def insert_like(model: Model, columns: Sequence[str], rows: Iterable[tuple[Any, ...]]) -> None:
    """Insert copies of an unsaved instance, with each row's raw values in these columns.

    Raw SQL: there can be millions of rows, and model instances would be far slower.
    """
    values = {field: getattr(model, field.attname) for field in model._meta.concrete_fields}
    shared = {
        field.attname: field.get_db_prep_save(value, connection)
        for field, value in values.items()
        if not (field.attname in columns or field.primary_key or isinstance(value, Expression))
    }
    names, rest = [*columns, *shared], tuple(shared.values())
    into = f"{model._meta.db_table} ({', '.join(map(connection.ops.quote_name, names))})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {into} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row + rest)
        else:
            sql = f"INSERT INTO {into} VALUES ({', '.join(['%s'] * len(names))})"
            cursor.executemany(sql, [row + rest for row in rows])


def sql_time(moment: datetime) -> str:
    """Format a UTC datetime for raw SQL. No offset is needed: Django's connections use UTC."""
    return str(moment.replace(tzinfo=None))


def _events(draft: Draft) -> Iterator[MatchEvent]:
    match = draft.match
    when = {"match_id": match.pk, "after_move": match.move_count, "at": match.ended_at}
    for seat in draft.seats:
        if seat.has_left:
            # Excuse the resignation, so that no demo account starts with a penalty for leaving.
            yield MatchEvent(
                kind=MatchEvent.Kind.LEFT,
                seat=seat.index,
                user=seat.user,
                detail=seat.departure,
                excused=True,
                **when,
            )
    yield MatchEvent(kind=MatchEvent.Kind.ENDED, detail=match.end_reason, **when)


def _entry(draft: Draft) -> RatingEntry:
    assert draft.match.ended_at is not None
    places = [[seat.user_id, seat.place] for seat in draft.seats]
    return RatingEntry(match_id=draft.match.pk, places=places, at=draft.match.ended_at)


def _move_rows(draft: Draft) -> Iterator[tuple[int, int, int, str, str]]:
    match = draft.match
    assert match.started_at is not None
    for number, (seat, move) in enumerate(draft.game.moves[: match.move_count], start=1):
        yield match.pk, number, seat, move, sql_time(match.started_at + MOVE_TAKES * number)
