"""Bulk-inserts draft matches, as the same rows that playing them would create."""

from collections.abc import Iterator, Sequence

from django.db import connection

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
    _insert_moves([row for draft in drafts for row in _move_rows(draft)])


def _events(draft: Draft) -> Iterator[MatchEvent]:
    match = draft.match
    when = {"match_id": match.pk, "after_move": match.move_count, "at": match.ended_at}
    for seat in draft.seats:
        if seat.has_left:
            # Excused, so that no demo account starts with a cooldown.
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


def _move_rows(draft: Draft) -> Iterator[tuple[int, int, int, str, str, str]]:
    match_id, match = draft.match.pk, draft.match
    assert match.started_at is not None
    at = match.started_at.replace(tzinfo=None)  # Django's connections speak UTC.
    for number, (seat, move) in enumerate(draft.game.moves[: match.move_count], start=1):
        at += MOVE_TAKES
        yield match_id, number, seat, move, "", str(at)


def _insert_moves(rows: Sequence[tuple[int, int, int, str, str, str]]) -> None:
    """Raw SQL: there can be millions of moves, and model instances would be far slower."""
    into = f'{StoredMove._meta.db_table} ("match_id", "number", "seat", "move", "by", "at")'
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {into} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            cursor.executemany(f"INSERT INTO {into} VALUES (%s, %s, %s, %s, %s, %s)", rows)
