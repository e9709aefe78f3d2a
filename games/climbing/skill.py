"""Data for the SVG graph of a player's skill over their latest reviewed matches."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from accounts.models import User
from games.climbing.careers import counted_seats
from games.models import StoredReview

SEARCHED = 100  # How many of the player's latest matches are searched for reviews.
SHOWN = 20
AVERAGED = 5  # The moving average's window, in matches. A single match's score is noisy.
NOTICEABLE = 3  # The smallest change in skill, out of 100, that is reported.


@dataclass(frozen=True, slots=True)
class SkillTrend:
    scores: Sequence[float]  # From 0 to 100, oldest first. There is at least one.

    @property
    def latest(self) -> int:
        return round(self._average_at(len(self.scores) - 1))

    @property
    def change(self) -> int:
        """The moving average's change over the last AVERAGED matches, or 0 if it is too small."""
        if len(self.scores) <= AVERAGED:
            return 0
        change = self.latest - round(self._average_at(len(self.scores) - 1 - AVERAGED))
        return change if abs(change) >= NOTICEABLE else 0

    @property
    def line(self) -> str:
        """The moving average as SVG polyline points in a 100×100 box, oldest on the left."""
        return " ".join(self._point(at, self._average_at(at)) for at in range(len(self.scores)))

    @property
    def dots(self) -> str:
        return "".join(f"M{self._point(at, score)}h0" for at, score in enumerate(self.scores))

    def _average_at(self, at: int) -> float:
        return fmean(self.scores[max(at + 1 - AVERAGED, 0) : at + 1])

    def _point(self, at: int, score: float) -> str:
        return f"{100 * at / max(len(self.scores) - 1, 1):.1f},{100 - score:.1f}"


def trend_of(player: User) -> SkillTrend | None:
    """Build the skill trend from finished reviews only, without queueing new ones."""
    seats = dict(counted_seats(player).order_by("-pk").values_list("match", "index")[:SEARCHED])
    # Finished reviews have a `result`. Filtering on `state` would make SQLite scan them all.
    reviews = StoredReview.objects.filter(pk__in=seats, result__isnull=False).order_by("-pk")
    rows = reviews.values_list("pk", "result__scores")[:SHOWN]
    skills = [scores[seats[match]]["skill"] for match, scores in rows]
    known = [skill for skill in reversed(skills) if skill is not None]
    return SkillTrend(known) if known else None
