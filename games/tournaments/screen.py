"""A tournament's big-screen (projector) page. Lists that do not fit rotate through pages."""

import time
import zlib
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple, TypeVar

from django.template.loader import render_to_string
from django.utils import translation
from django.utils.safestring import SafeString

from games.matches import snapshots
from games.matches.snapshots import Snapshot
from games.models import Match, Seat
from games.tournaments.overview import Overview, Row, TableLine

T = TypeVar("T")

TURNS_EVERY = 8  # Seconds for which each page of a long list is shown.
# Before the start, the screen names up to 24 players. With more, it names only the newest 16.
NAMED_FACES, NAMED_IN_A_CROWD = 24, 16
LEADERS, OTHERS_BESIDE_TABLES, ROWS_IN_A_BREAK = 5, 4, 30
STEPS, ON_A_STEP, RUNNERS_UP = 3, 4, 6


class Step(NamedTuple):
    rank: int
    rows: list[Row]
    more: int  # The number of further players with this rank who do not fit on the podium step.


class SmallSeat(NamedTuple):
    seat: Seat
    pigs: list[str]
    is_on_turn: bool
    has_scored: bool


def render(overview: Overview, language: str) -> tuple[str, SafeString]:
    """Return a value that changes when the projector page does, and that page's HTML."""
    tournament, turn = overview.tournament, int(time.time() / TURNS_EVERY)
    live: tuple[Snapshot, ...] = ()
    if tournament.is_in_a_round:
        ids = [table.match_id for table in _tables_shown(overview, turn)]
        matches = Match.objects.in_bulk(ids)
        live = tuple(snapshots.load(matches[pk]) for pk in ids)
    elif not tournament.is_on_a_break:
        turn = 0
    return _render(overview, live, turn, language)


def podium(standings: Sequence[Row]) -> list[Step]:
    top = [row for row in standings if row.standing.rank <= STEPS]
    steps = [(rank, list(rows)) for rank, rows in groupby(top, lambda row: row.standing.rank)]
    return [_step(rank, rows) for rank, rows in steps]


def _step(rank: int, rows: list[Row]) -> Step:
    named = len(rows) if len(rows) <= ON_A_STEP else ON_A_STEP - 1
    return Step(rank, rows[:named], len(rows) - named)


@lru_cache(maxsize=16)
def _render(
    overview: Overview, live: tuple[Snapshot, ...], turn: int, language: str
) -> tuple[str, SafeString]:
    context = {"tournament": overview.tournament, "overview": overview}
    with translation.override(language):
        html = render_to_string("tournaments/stage.html", context | _scene(overview, live, turn))
    return f"{zlib.crc32(html.encode()):x}", SafeString(html.strip())


def _scene(overview: Overview, live: tuple[Snapshot, ...], turn: int) -> dict[str, Any]:
    tournament, standings = overview.tournament, overview.standings
    if tournament.is_open:
        newest = overview.ready
        named = NAMED_FACES if len(newest) <= NAMED_FACES else NAMED_IN_A_CROWD
        return {"named": newest[:named], "unnamed": newest[named:]}
    if tournament.is_finished:
        below = [row for row in standings if row.standing.rank > STEPS]
        return {"podium": podium(standings), "standings": below[:RUNNERS_UP]}
    if tournament.is_on_a_break:
        return {"standings": _page(standings, ROWS_IN_A_BREAK, turn)}
    shown = zip(_tables_shown(overview, turn), live, strict=True)
    return {
        "standings": [
            *standings[:LEADERS],
            *_page(standings[LEADERS:], OTHERS_BESIDE_TABLES, turn),
        ],
        "tables": [(table, _seats(table, snapshot)) for table, snapshot in shown],
        "columns": _columns(overview),
        "still_playing": sum(not table.is_over for table in overview.tables),
    }


def _has_tall_tables(overview: Overview) -> bool:
    """Whether any table has five or six seats, which need a third row on the screen."""
    return any(len(table.seats) > 4 for table in overview.tables)


def _columns(overview: Overview) -> int:
    room_in_two = 2 if _has_tall_tables(overview) else 4
    return 1 if len(overview.tables) == 1 else 2 if len(overview.tables) <= room_in_two else 3


def _tables_shown(overview: Overview, turn: int) -> Sequence[TableLine]:
    """Return the round's tables. If too many for the screen, page through the unfinished ones."""
    room = 6 if _has_tall_tables(overview) else 9
    if len(overview.tables) <= room:
        return overview.tables
    return _page([table for table in overview.tables if not table.is_over], room, turn)


def _page(items: Sequence[T], length: int, turn: int) -> Sequence[T]:
    pages = -(-len(items) // length) or 1
    start = turn % pages * length
    return items[start : start + length]


def _seats(table: TableLine, snapshot: Snapshot) -> list[SmallSeat]:
    view = snapshot.view(None)  # The spectator's view, which hides every hand.
    return [
        SmallSeat(
            seat,
            [" ".join(pig.traits) for pig in view.pigs[seat.index]],
            is_on_turn=snapshot.match.is_playing and view.turn == seat.index,
            has_scored=bool(line.points),
        )
        for seat, line in zip(snapshot.seats, table.seats, strict=True)
    ]
