from dataclasses import dataclass
from typing import Self

from django.db.models import Count, Q
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from games import ratings
from games.models import Match, RatingEntry, Seat
from games.models.match import MatchQuerySet
from games.moderation.models import Case, Clearance

MOST_ANNULLED = 300  # Matches annulled at once. On SQLite, the transaction blocks all moves.
MOST_PARTNERS = 3


@dataclass(frozen=True)
class Pair:
    one: User  # The player with the lower user id.
    other: User

    @classmethod
    def of(cls, *users: User) -> Self:
        return cls(*sorted(users, key=lambda user: user.pk))

    @property
    def users(self) -> tuple[User, User]:
        return self.one, self.other

    def get_absolute_url(self) -> str:
        return reverse("admin:pair", args=[self.one.pk, self.other.pk])

    def meetings(self) -> MatchQuerySet:
        """The rated matches that both players played in, of any size, including annulled ones."""
        together = Seat.objects.filter(user=self.one, match__seats__user=self.other)
        results = RatingEntry.objects.filter(match__in=together.values("match"))
        return Match.objects.filter(pk__in=results.values("match")).order_by("-ended_at", "-pk")

    def standing(self) -> MatchQuerySet:
        return self.meetings().filter(~ratings.annulled("pk"))


def partners_of(player: User, *, at: Match | None = None) -> list[Pair]:
    """Pair the player with each of the few opponents who won most rated matches against them.

    If `at` is given, only the opponents who played in that match are considered.
    """
    own = player.seats.filter(match__rated=True, place__isnull=False)
    seats = Seat.objects.filter(match__in=own.values("match")).exclude(user=player)
    if at:
        seats = seats.filter(user__in=at.seats.values("user"))
    counted = seats.values("user").annotate(wins=Count("pk", filter=Q(place=1)), met=Count("pk"))
    ids = [row["user"] for row in counted.order_by("-wins", "-met", "user")[:MOST_PARTNERS]]
    users = User.objects.in_bulk(ids)
    return [Pair.of(player, users[pk]) for pk in ids]


def accused_in(case: Case) -> Pair | None:
    """The two players in a case of losing on purpose, or None unless the match had exactly two."""
    if case.kind != Case.Kind.THROWING or case.match is None or case.match.size != 2:
        return None
    users = User.objects.filter(seats__match=case.match)
    return Pair.of(*users) if len(users) == 2 else None


def annul(*, pair: Pair) -> None:
    latest = list(pair.standing().values_list("pk", flat=True)[:MOST_ANNULLED])
    Match.objects.filter(pk__in=latest).increment_versions()
    ratings.annul_all(match_ids=latest)


def clear(*, pair: Pair) -> None:
    now = timezone.now()
    Clearance.objects.update_or_create(one=pair.one, other=pair.other, defaults={"at": now})
