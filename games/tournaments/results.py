from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import F, QuerySet

from games.models import Match, Seat
from games.rules.pigs import Look, Pigs, Row
from games.tournaments import points
from games.tournaments.models import Entry, Placing, Table, Tournament
from games.tournaments.points import Finish, Standing


def enter_result(*, match: Match, seats: Sequence[Seat], pigs: Pigs, **signal: Any) -> None:
    """Handle `match_ended`, storing the result once, in the transaction that ends the match."""
    if not match.policy.part_of_a_round:
        return
    table = Table.objects.get(match=match.pk)
    for seat, row in zip(seats, pigs, strict=True):
        table.placings.filter(index=seat.index).update(
            place=seat.place,
            departure=_departure(match, seat),
            muddy=_towards_a_win(row),
            pigs=len(row),
        )
    Table.objects.filter(pk=table.pk).update(is_over=True)


def finished_tables(tournament: Tournament) -> list[dict[int, Finish]]:
    over = Placing.objects.filter(table__tournament=tournament, table__is_over=True)
    return list(finishes_by_table(over).values())


def finishes_by_table(placings: QuerySet[Placing]) -> dict[int, dict[int, Finish]]:
    """Group results by table id, then entry id.

    Reads tuples, not models, for speed: 200 players in 9 rounds make 1,800 rows.
    """
    tables: dict[int, dict[int, Finish]] = defaultdict(dict)
    rows = placings.values_list("table", "entry", "place", "departure", "muddy", "pigs")
    for table_id, entry_id, place, departure, muddy, pigs in rows:
        came = departure != Seat.Departure.NO_SHOW
        tables[table_id][entry_id] = Finish(place, bool(departure), muddy, pigs, came)
    return tables


def gone_this_round(tournament: Tournament) -> QuerySet[Entry]:
    """Return the entries whose players were absent when their match ended and have not rejoined."""
    missed = Placing.objects.filter(
        table__tournament=tournament,
        round=tournament.round,
        departure__in=[Seat.Departure.NO_SHOW, Seat.Departure.CLOCK],
        entry__status_since__lt=F("table__match__ended_at"),
    )
    return tournament.entries.filter(pk__in=missed.values("entry"), status=Entry.Status.IN)


def standings_of(
    tournament: Tournament, entries: Iterable[Entry], tables: Sequence[dict[int, Finish]]
) -> list[Standing]:
    """Rank the entries, omitting removed players and, once finished, those who never played."""
    played = {entry_id for table in tables for entry_id, finish in table.items() if finish.came}
    ranked = [
        entry.pk
        for entry in entries
        if not entry.is_removed and (entry.pk in played or not tournament.is_finished)
    ]
    return points.standings(ranked, tables)


def _departure(match: Match, seat: Seat) -> str:
    """Count a player who timed out with no move of their own as one who did not come."""
    own_moves = match.moves.filter(seat=seat.index, by="")
    if seat.departure == Seat.Departure.CLOCK and not own_moves.exists():
        return Seat.Departure.NO_SHOW
    return seat.departure


def _towards_a_win(row: Row) -> int:
    """Count a player's muddy pigs, or their pretty pigs if they have more of those."""
    looks = [pig.look for pig in row]
    return max(looks.count(Look.DIRTY), looks.count(Look.PRETTY))
