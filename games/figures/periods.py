from collections import Counter
from dataclasses import dataclass, field
from datetime import date, timedelta

from django.utils import timezone

from games.figures.counting import COMEBACKS, DAY, latest_counted
from games.figures.models import Day, Searches
from khouki_site.common.dates import saturday_of

DAYS, WEEKS = 28, 26


@dataclass(slots=True)
class Period:
    start: date
    sums: Counter[str] = field(default_factory=Counter)

    def add_day(self, day: Day, *, by_week: bool) -> None:
        """Add a day's totals to the period's.

        Call in date order: "returning" is overwritten, as each day stores the week's count so far.
        """
        self.sums["returning"] = day.returning_this_week if by_week else day.returning_players
        self.sums.update(
            {f"dealt_{kind}": count for kind, count in day.dealt.items()},
            new=day.new_players,
            played_out=day.played_out,
            resigned=day.resigned,
            deserted=day.deserted,
        )
        for name in COMEBACKS:
            if (back := getattr(day, name)) is not None:
                self.sums.update({name: back, f"{name}_of": day.new_players})

    def add_searches(self, searches: Searches) -> None:
        self.sums[searches.outcome] += searches.count
        if searches.outcome != Searches.Outcome.NOBODY:
            self.sums.update(paired=searches.count, waited_ms=round(searches.seconds * 1000))


def last_counted_day() -> date:
    return latest_counted() or timezone.localdate() - DAY


def until(last: date, *, by_week: bool) -> list[Period]:
    """The days or weeks up to `last`, oldest first. The final week may be incomplete."""

    def start_of(day: date) -> date:
        return saturday_of(day) if by_week else day

    step, how_many = (timedelta(weeks=1), WEEKS) if by_week else (DAY, DAYS)
    starts = [start_of(last) - step * ago for ago in reversed(range(how_many))]
    periods = {start: Period(start) for start in starts}
    for day in Day.objects.filter(date__range=(starts[0], last)).order_by("date"):
        periods[start_of(day.date)].add_day(day, by_week=by_week)
    for searches in Searches.objects.filter(date__range=(starts[0], last)):
        periods[start_of(searches.date)].add_searches(searches)
    return list(periods.values())
