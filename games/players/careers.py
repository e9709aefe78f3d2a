"""Queries for a profile's statistics."""

from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Count, F, Q

from accounts.models import User
from games.models import POOL, Match, RatingChange
from games.rules import SEAT_COUNTS

GRAPHED_CHANGES = 100


class Tally(NamedTuple):
    size: int
    finished: int = 0
    won: int = 0
    left: int = 0

    @property
    def played(self) -> int:
        return self.finished + self.left


@dataclass(frozen=True, slots=True)
class Career:
    by_size: list[Tally]

    @property
    def finished(self) -> int:
        return sum(tally.finished for tally in self.by_size)

    @property
    def won(self) -> int:
        return sum(tally.won for tally in self.by_size)

    @property
    def left(self) -> int:
        return sum(tally.left for tally in self.by_size)


class HeadToHead(NamedTuple):
    """How often the viewer was placed above the player, level with them, and below."""

    ahead: int
    level: int
    behind: int


def career_of(player: User) -> Career:
    """Totals by table size. A match that ended without places counts only for its leavers."""
    stayed = Q(left_at=None)
    # exclude() keeps the query planner from starting at the index of all finished matches.
    rows = (
        player.seats.exclude(match__state=Match.State.PLAYING)
        .exclude(match__shared_phone=True)
        .order_by()
        .values_list("match__size")
        .annotate(
            finished=Count("pk", filter=stayed & Q(place__isnull=False)),
            won=Count("pk", filter=Q(place=1)),
            left=Count("pk", filter=~stayed),
        )
    )
    counted = {row[0]: Tally(*row) for row in rows}
    return Career([counted.get(size, Tally(size)) for size in SEAT_COUNTS])


def rating_history(player: User) -> list[RatingChange]:
    """The latest changes, oldest first."""
    changes = player.rating_changes.filter(entry__pool=POOL).select_related("entry")
    return list(changes.order_by("-pk")[:GRAPHED_CHANGES])[::-1]


def head_to_head(*, viewer: User, player: User) -> HeadToHead:
    shared = viewer.seats.filter(place__isnull=False, match__seats__user=player)
    shared = shared.exclude(match__shared_phone=True)
    theirs = F("match__seats__place")
    counts = shared.aggregate(
        ahead=Count("pk", filter=Q(place__lt=theirs)),
        level=Count("pk", filter=Q(place=theirs)),
        behind=Count("pk", filter=Q(place__gt=theirs)),
    )
    return HeadToHead(**counts)
