"""A player's totals, counted from their seats in one query."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self

from django.db.models import Case, Count, Max, OuterRef, Q, QuerySet, Subquery, When

from accounts.models import User
from games.bots import Level
from games.models import Match, Seat
from games.models.policy import UNCOUNTED_ORIGINS
from games.ratings import annulled
from games.rules import SEAT_COUNTS

# Numbers the bot levels from weakest to strongest. PEOPLE, for human opponents, ranks above them.
RUNGS = {level: rung for rung, level in enumerate(Level)}
PEOPLE = len(RUNGS)


class Tally(NamedTuple):
    """Counts of a player's matches. A match with no result counts only if the player left it."""

    finished: int = 0
    won: int = 0
    left: int = 0

    @property
    def played(self) -> int:
        return self.finished + self.left

    @classmethod
    def sum_of(cls, tallies: Iterable[Self]) -> Self:
        return cls(*map(sum, zip(*tallies, strict=True)))


@dataclass(frozen=True, slots=True)
class Career:
    tallies: dict[tuple[int, int], Tally]  # Keyed by (table size, strongest opponent's rank).

    @property
    def total(self) -> Tally:
        return Tally.sum_of(self.tallies.values())

    @property
    def by_size(self) -> dict[int, Tally]:
        return {
            size: Tally.sum_of(tally for key, tally in self.tallies.items() if key[0] == size)
            for size in SEAT_COUNTS
        }

    @property
    def by_bot(self) -> dict[Level, Tally]:
        return {level: self._against(rung) for level, rung in RUNGS.items()}

    @property
    def with_people(self) -> Tally:
        return self._against(PEOPLE)

    def _against(self, rung: int) -> Tally:
        return Tally.sum_of(tally for key, tally in self.tallies.items() if key[1] == rung)


def counts(match: Match) -> bool:
    """Whether the match counts in players' statistics. Must agree with `counted_seats`."""
    is_counted = match.is_finished and not match.shared_phone and match.policy.counts_in_record
    return is_counted and not match.is_annulled


def counted_seats(player: User) -> QuerySet[Seat]:
    """The player's seats in the finished matches that count in their statistics."""
    # Filtering for finished matches would make the database scan them all, so exclude the rest.
    over = player.seats.exclude(match__state__in=Match.UNFINISHED)
    over = over.exclude(departure=Seat.Departure.NO_SHOW).exclude(annulled("match"))
    return over.exclude(match__shared_phone=True).exclude(match__origin__in=UNCOUNTED_ORIGINS)


def against() -> Case:
    """Annotate a seat with its strongest opponent's rank: by bot level, with humans highest."""
    rung = Case(*(When(bot=level, then=rung) for level, rung in RUNGS.items()), default=PEOPLE)
    others = Seat.objects.filter(match=OuterRef("match")).exclude(index=OuterRef("index"))
    highest = others.order_by().values("match").annotate(rung=Max(rung)).values("rung")
    # A rated match has no bots, so most seats can skip the subquery.
    return Case(When(match__rated=True, then=PEOPLE), default=Subquery(highest))


def career_of(player: User) -> Career:
    stayed = Q(left_at=None)
    rows = (
        counted_seats(player)
        .order_by()
        .annotate(against=against())
        .values_list("match__size", "against")
        .annotate(
            finished=Count("pk", filter=stayed & Q(place__isnull=False)),
            won=Count("pk", filter=Q(place=1)),
            left=Count("pk", filter=~stayed),
        )
    )
    return Career({(row[0], row[1]): Tally(*row[2:]) for row in rows})
