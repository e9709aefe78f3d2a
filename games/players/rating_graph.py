from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import accumulate
from typing import Self

from games.models import RatingChange

STEP = 50  # The rating axis starts and ends at multiples of this.


@dataclass(frozen=True, slots=True)
class RatingGraph:
    line: str  # SVG polyline points in a 100×100 box, oldest on the left.
    bottom: int
    top: int
    lowest: int
    highest: int
    since: datetime
    until: datetime

    @classmethod
    def of(cls, changes: Sequence[RatingChange], *, ending_at: int) -> Self:
        # Work back from the final rating using each change's `gain`. The rating stored with a
        # change (`points`) may include earlier results that have since been annulled.
        gains = [change.gain for change in changes]
        points = list(accumulate(gains, initial=ending_at - sum(gains)))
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
