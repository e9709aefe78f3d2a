"""Storing how a table ended, and working out the standings from that."""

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
    """Listens to `match_ended`, so a result is stored with the match's end, and only once."""
    if not match.policy.part_of_a_round:
        return
    table = Table.objects.get(match=match.pk)
    for seat, row in zip(seats, pigs, strict=True):
        table.placings.filter(index=seat.index).update(
            place=seat.place,
            departure=seat.departure,
            muddy=_towards_a_win(row),
            pigs=len(row),
        )
    Table.objects.filter(pk=table.pk).update(is_over=True)


def finished_tables(tournament: Tournament) -> list[dict[int, Finish]]:
    """How each entry finished, at each table that is over."""
    over = Placing.objects.filter(table__tournament=tournament, table__is_over=True)
    return list(finishes_by_table(over).values())


def finishes_by_table(placings: QuerySet[Placing]) -> dict[int, dict[int, Finish]]:
    """By the ids of table and entry, in the order of the seats. There can be 1,800 of them."""
    tables: dict[int, dict[int, Finish]] = defaultdict(dict)
    rows = placings.values_list("table", "entry", "place", "departure", "muddy", "pigs")
    for table_id, entry_id, place, departure, muddy, pigs in rows:
        tables[table_id][entry_id] = Finish(place, bool(departure), muddy, pigs)
    return tables


def gone_this_round(tournament: Tournament) -> QuerySet[Entry]:
    """Those who were missing when their match ended, and have not said since that they are back."""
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
    """Without removed players and, at the end, without those who never had a seat."""
    seated = {entry_id for table in tables for entry_id in table}
    ranked = [
        entry.pk
        for entry in entries
        if not entry.is_removed and (entry.pk in seated or not tournament.is_finished)
    ]
    return points.standings(ranked, tables)


def _towards_a_win(row: Row) -> int:
    """The muddy pigs, or the pretty ones if there are more of those."""
    looks = [pig.look for pig in row]
    return max(looks.count(Look.DIRTY), looks.count(Look.PRETTY))
