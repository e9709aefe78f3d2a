"""Leaderboard queries and player search. A board's cost does not grow with the player count."""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, TextField, Value
from django.db.models.functions import Length, StrIndex

from accounts.lookup import shown_under_placeholder
from accounts.models import Sanction, User
from accounts.names import name_key
from games.models import POOL, Rating, WeeklyScore
from games.models.rating import PROVISIONAL_MATCHES
from khouki_site.common.persian import alphabetical, fold_loosely, folded_loosely

SHOWN = 50
FEW = 10  # If fewer players have played enough to be ranked, the leaderboard lists newcomers too.
MOST_FOUND = 30


class RankedPlayer(NamedTuple):
    rank: int | None  # Equal scores share a rank. None if the player is not on the board.
    user: User
    score: int
    matches: int
    wins: int
    provisional: bool = False


@dataclass(frozen=True, slots=True)
class Standings:
    lines: list[RankedPlayer]
    own: RankedPlayer | None  # The viewer's own row, if it is not already in `lines`.

    @property
    def gap(self) -> int:
        """The points that the viewer needs to get onto the leaderboard, or 0 if it is not full."""
        if self.own is None or len(self.lines) < SHOWN:
            return 0
        return max(self.lines[-1].score - self.own.score + 1, 0)


def all_time(viewer: User | None) -> Standings:
    rated = Rating.objects.filter(_listed(), pool=POOL, matches__gt=0).select_related("user")
    best = rated.order_by("-points", "pk")
    top = list(best.filter(matches__gte=PROVISIONAL_MATCHES)[:SHOWN])
    if len(top) < FEW:
        top = list(best[:SHOWN])

    def line(rating: Rating) -> RankedPlayer:
        return RankedPlayer(
            None, rating.user, rating.points, rating.matches, rating.wins, rating.provisional
        )

    own = rated.filter(user=viewer).first() if viewer else None
    return _ranked([line(rating) for rating in top], line(own) if own else None)


def of_week(week: date, viewer: User | None) -> Standings:
    """The leaderboard of rating points gained in a week. `week` is its first day, a Saturday."""
    scores = WeeklyScore.objects.filter(_listed(), pool=POOL, week=week, matches__gt=0)
    scores = scores.select_related("user")

    def line(score: WeeklyScore) -> RankedPlayer:
        return RankedPlayer(None, score.user, score.gain, score.matches, score.wins)

    own = scores.filter(user=viewer).first() if viewer else None
    top = scores.order_by("-gain", "pk")[:SHOWN]
    return _ranked([line(score) for score in top], line(own) if own else None)


def newest_players() -> list[User]:
    return list(User.objects.filter(_listed("")).order_by("-pk")[:FEW])


def find_players(text: str) -> list[User]:
    """Players whose name contains the text, in any spelling variant. The closest come first."""
    if not (key := name_key(text)):
        return []
    # A player who must pick a new name is unlisted, but can be found by their placeholder name.
    if renamed := shown_under_placeholder(text):
        return [renamed]
    at = StrIndex(folded_loosely("name_key", text), Value(fold_loosely(text), TextField()))
    players = User.objects.filter(_listed("")).alias(at=at)
    closest = players.filter(at__gt=0).order_by("at", Length("name_key"), "pk")[:MOST_FOUND]

    def nearness(user: User) -> tuple[object, ...]:
        found = user.name_key or ""
        return found != key, not found.startswith(key), alphabetical(user.username)

    return sorted(closest, key=nearness)


def _listed(path: str = "user__") -> Q:
    """A filter for registered users who are not banned and not required to change their name."""
    kinds = (Sanction.Kind.BAN, Sanction.Kind.RENAME)
    sanctioned = Sanction.objects.in_force().filter(user=OuterRef(f"{path}pk"), kind__in=kinds)
    return Q(~Exists(sanctioned), **{f"{path}kind": User.Kind.REGISTERED})


def _ranked(lines: list[RankedPlayer], own: RankedPlayer | None) -> Standings:
    scores = [line.score for line in lines]
    ranked = [line._replace(rank=scores.index(line.score) + 1) for line in lines]
    return Standings(ranked, None if own in lines else own)
