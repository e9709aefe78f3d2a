from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import count


@dataclass(frozen=True, slots=True)
class Series:
    label: str
    colour: str  # The name of a CSS class in figures.css.
    values: Sequence[int | None]  # A value is None if its period has no data.


@dataclass(frozen=True, slots=True)
class BarGraph:
    name: str
    title: str
    meaning: str
    summary: str
    starts: Sequence[date]
    series: Sequence[Series]
    unit: str = ""

    @property
    def top(self) -> int:
        """The y-axis maximum: a round number that fits the tallest bar and halves evenly."""
        tallest = max(sum(filter(None, values)) for _start, values in self.rows)
        steps = (step * int(10**power) for power in count() for step in (2, 4, 6, 8, 10))
        return next(step for step in steps if step >= tallest)

    @property
    def levels(self) -> tuple[int, int, int]:
        return self.top, self.top // 2, 0

    @property
    def rows(self) -> list[tuple[date, list[int | None]]]:
        columns = zip(self.starts, *(series.values for series in self.series), strict=True)
        return [(start, values) for start, *values in columns]

    def paths(self) -> Iterator[tuple[str, str]]:
        """Yield each series' colour and SVG path, in a 100 by 100 box with time on the x-axis."""
        width, scale = 100 / len(self.starts), 100 / self.top
        floors = [100.0] * len(self.starts)
        for series in self.series:
            bars = []
            for index, value in enumerate(series.values):
                if value:
                    left, height = width * (index + 0.1), value * scale
                    floors[index] -= height
                    bars.append(
                        f"M{left:.2f} {floors[index]:.2f}"
                        f"h{width * 0.8:.2f}v{height:.2f}H{left:.2f}z"
                    )
            yield series.colour, "".join(bars)
