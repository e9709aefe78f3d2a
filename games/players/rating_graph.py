"""A rating over its latest changes, as the numbers that an SVG needs."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Self

from games.models import RatingChange

STEP = 50  # The axis ends at round numbers.


@dataclass(frozen=True, slots=True)
class RatingGraph:
    line: str  # Points in a square of 100, with time running left to right.
    bottom: int
    top: int
    lowest: int
    highest: int
    since: datetime
    until: datetime

    @classmethod
    def of(cls, changes: Sequence[RatingChange]) -> Self:
        points = [changes[0].points - changes[0].gain, *(change.points for change in changes)]
        bottom, top = min(points) // STEP * STEP, (max(points) // STEP + 1) * STEP
        line = " ".join(
            f"{100 * at / len(changes):.1f},{100 * (top - value) / (top - bottom):.1f}"
            for at, value in enumerate(points)
        )
        since, until = changes[0].entry.at, changes[-1].entry.at
        return cls(line, bottom, top, min(points), max(points), since, until)

    @property
    def middle(self) -> int:
        return (self.bottom + self.top) // 2
