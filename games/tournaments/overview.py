"""A read-only snapshot of a tournament, shared by all its pages and cached in each process."""

from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import NamedTuple

from django.db.models import Count, F, Q

from accounts.models import User
from games.tournaments import points, results, spoken_codes
from games.tournaments.models import FEWEST_PLAYERS, Claim, Entry, Placing, Tournament
from games.tournaments.points import Standing


class Row(NamedTuple):
    entry: Entry
    standing: Standing


class SeatLine(NamedTuple):
    entry: Entry
    points: Fraction
    has_left: bool


class TableLine(NamedTuple):
    round: int
    number: int
    match_id: int
    code: str
    is_over: bool
    seats: list[SeatLine]


@dataclass(frozen=True, eq=False)
class Overview:
    """A cached snapshot that threads share, so never modify it or its model instances."""

    tournament: Tournament
    version: str
    entries: list[Entry]
    standings: list[Row]
    rounds: dict[int, list[TableLine]]  # The tables that have been dealt, by round.
    gone: frozenset[int]  # Ids of entries whose players missed their match, so will sit out.
    claims: list[Claim]
    spoken_code: str  # The eight-digit join code, or empty once the tournament has finished.

    @property
    def tables(self) -> list[TableLine]:
        return self.rounds.get(self.tournament.round, [])

    @cached_property
    def players(self) -> list[Entry]:
        return [entry for entry in self.entries if not entry.is_removed]

    @cached_property
    def ready(self) -> list[Entry]:
        """The people who want to play the next round, newest first."""
        return [entry for entry in reversed(self.players) if not (entry.is_away or entry.bot)]

    @property
    def lacks_players(self) -> bool:
        return len(self.ready) < (1 if self.tournament.is_public else FEWEST_PLAYERS)

    def entry_of(self, user: User | None) -> Entry | None:
        return self._entries_by_user.get(user.pk) if user else None

    def standing_of(self, entry: Entry) -> Standing | None:
        return self._standings_by_entry.get(entry.pk)

    def seat_of(self, entry: Entry) -> TableLine | None:
        """The entry's table in the latest round."""
        return self._tables_by_entry.get(entry.pk)

    def is_organised_by(self, user: User | None) -> bool:
        return user is not None and user.pk == self.tournament.organiser_id

    @cached_property
    def _entries_by_user(self) -> dict[int, Entry]:
        return {entry.user_id: entry for entry in self.entries if entry.user_id}

    @cached_property
    def _standings_by_entry(self) -> dict[int, Standing]:
        return {row.entry.pk: row.standing for row in self.standings}

    @cached_property
    def _tables_by_entry(self) -> dict[int, TableLine]:
        return {seat.entry.pk: table for table in self.tables for seat in table.seats}


def overview_at(code: str) -> Overview:
    """Return the overview, in one query if it is cached. May raise Tournament.DoesNotExist."""
    # A match's end does not raise the tournament's `version`, so also key on finished tables.
    tournaments = Tournament.objects.annotate(over=Count("tables", filter=Q(tables__is_over=True)))
    version, over = tournaments.values_list("version", "over").get(code=code)
    return _load(code, f"{version}.{over}")


@lru_cache(maxsize=32)
def _load(code: str, version: str) -> Overview:
    tournament = Tournament.objects.select_related("organiser").get(code=code)
    # Read tables before entries, so that every seat's entry is loaded even if someone joins now.
    dealt = tournament.tables.exclude(match=None).annotate(code=F("match__code"))
    tables = list(dealt.values_list("pk", "round", "number", "match", "code", "is_over"))
    by_table = results.finishes_by_table(Placing.objects.filter(table__tournament=tournament))
    entries = {entry.pk: entry for entry in tournament.entries.select_related("user")}

    rounds, played = defaultdict(list), []
    for table_id, round_number, number, match_id, match_code, is_over in tables:
        finishes = by_table[table_id]
        won = points.table_points(list(finishes.values()))
        seats = [
            SeatLine(entries[pk], share if is_over else Fraction(), finish.has_left)
            for (pk, finish), share in zip(finishes.items(), won, strict=True)
        ]
        line = TableLine(round_number, number, match_id, match_code, is_over, seats)
        rounds[round_number].append(line)
        played += [finishes] if is_over else []
    standings = results.standings_of(tournament, entries.values(), played)
    return Overview(
        tournament=tournament,
        version=version,
        entries=list(entries.values()),
        standings=[Row(entries[standing.player], standing) for standing in standings],
        rounds=dict(rounds),
        gone=frozenset(results.gone_this_round(tournament).values_list("pk", flat=True)),
        claims=list(
            Claim.objects.filter(entry__tournament=tournament)
            .select_related("entry__user", "user")
            .order_by("pk")
        ),
        spoken_code="" if tournament.is_finished else str(spoken_codes.code_of(tournament)),
    )
