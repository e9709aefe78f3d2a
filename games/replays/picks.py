"""Chooses the few recent matches that are most worth watching, for one viewer."""

from collections.abc import Collection
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, prefetch_related_objects
from django.utils import timezone

from accounts.models import Sanction, User
from games import ratings
from games.matches import history
from games.models import Match, Seat
from games.replays.models import RECENT, Candidate

# Each reason to recommend a match: a filter for the matches that qualify, and their order.
REASONS = {
    "closest": (Q(), ("margin", "-lead_changes")),
    "comeback": (Q(comeback__gte=2), ("-comeback",)),
    "strongest": (Q(strength__gt=0), ("-strength",)),
}


class Pick(NamedTuple):
    reason: str  # A key of REASONS.
    match: Match
    figures: Candidate

    @property
    def cast(self) -> list[tuple[Seat, str]]:
        """Each seat, with its face as the table shows it."""
        return list(zip(self.match.seats.all(), self.match.faces, strict=True))


def choose(*, avoided: Collection[int], only_rated: bool = False) -> list[Pick]:
    """Return a different match for each reason that has one. `avoided` holds user ids.

    Annulments, blocks and sanctions come and go after a match ends, so they are checked here.
    """
    candidates = Candidate.objects.filter(
        ~ratings.annulled("match"),
        ~has_unwelcome_player(avoided),
        ended_at__gte=timezone.now() - RECENT,
    )
    if only_rated:
        candidates = candidates.exclude(strength=0)
    chosen: dict[str, Candidate] = {}
    for reason, (deserving, order) in REASONS.items():
        others = candidates.filter(deserving).exclude(pk__in=[one.pk for one in chosen.values()])
        if best := others.order_by(*order, "-ended_at").first():
            chosen[reason] = best
    prefetch_related_objects(list(chosen.values()), *(f"match__{to}" for to in history.IN_A_ROW))
    return [Pick(reason, one.match, one) for reason, one in chosen.items()]


def has_unwelcome_player(avoided: Collection[int]) -> Exists:
    """Whether the outer query's match has a player who should not be recommended.

    That is anyone whose id is in `avoided`, or who is deleted, banned or renamed by a moderator.
    """
    kinds = (Sanction.Kind.BAN, Sanction.Kind.RENAME)
    sanctioned = Exists(Sanction.objects.in_force().filter(user=OuterRef("user"), kind__in=kinds))
    unwelcome = Q(user__in=avoided) | Q(user__kind=User.Kind.DELETED) | sanctioned
    return Exists(Seat.objects.filter(unwelcome, match=OuterRef("pk")))
