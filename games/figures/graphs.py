from collections import Counter
from collections.abc import Sequence

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from games.figures import searches
from games.figures.bar_graph import BarGraph, Series
from games.figures.counting import SLOW
from games.figures.models import Searches
from games.figures.periods import Period
from games.models import Origin
from khouki_site.common.persian import local_digits


class Graphs:
    def __init__(self, periods: Sequence[Period]) -> None:
        self._periods, self._starts = periods, [period.start for period in periods]
        self._total = sum((period.sums for period in periods), Counter[str]())

    def all(self) -> list[BarGraph]:
        return [
            self._players(),
            self._matches(),
            self._comeback(
                "back_after_1",
                _("Back after 1 day"),
                _("The share of a day's new players who played again on the very next day."),
            ),
            self._comeback(
                "back_after_7",
                _("Back after 7 days"),
                _("The share who played again on the seventh day. It is known a week later."),
            ),
            self._searches(),
            self._waits(),
            self._endings(),
        ]

    def _players(self) -> BarGraph:
        return BarGraph(
            "players",
            _("Players"),
            _("Accounts and guests who began a match, or moved in a slow one. Each counts once."),
            _("New players in all: %(count)s") % {"count": local_digits(self._total["new"])},
            self._starts,
            [
                self._sum(_("Returning players"), "blue", "returning"),
                self._sum(_("First-time players"), "yellow", "new"),
            ],
        )

    def _comeback(self, name: str, title: str, meaning: str) -> BarGraph:
        shares = [_divided(100 * one.sums[name], one.sums[f"{name}_of"]) for one in self._periods]
        summary = _("New players who came back: %(share)s") % self._share([name], [f"{name}_of"])
        series = [Series(title, "green", shares)]
        return BarGraph(name, title, meaning, summary, self._starts, series, unit=_percent())

    def _matches(self) -> BarGraph:
        kinds: list[tuple[str, str, list[str]]] = [
            (_("Quick match"), "blue", [Origin.QUICK]),
            (
                _("Rooms, tables and rematches"),
                "yellow",
                [Origin.ROOM, Origin.TABLE, Origin.REMATCH],
            ),
            (
                _("Bots, practice and the farm path"),
                "green",
                [Origin.BOT, Origin.PRACTICE, Origin.LESSON, Origin.CHALLENGE],
            ),
            (_("Tournaments"), "red", [Origin.TOURNAMENT]),
            (_("On one phone"), "grey", [Origin.PHONE]),
            (_("Slow matches"), "purple", [SLOW]),
        ]
        total = sum(count for name, count in self._total.items() if name.startswith("dealt_"))
        return BarGraph(
            "matches",
            _("Matches by kind"),
            _("Matches with at least one person, on the day that they began."),
            _("Matches in all: %(count)s") % {"count": local_digits(total)},
            self._starts,
            [
                self._sum(label, colour, *(f"dealt_{origin}" for origin in origins))
                for label, colour, origins in kinds
            ],
        )

    def _searches(self) -> BarGraph:
        outcome, within = Searches.Outcome, _("Within %(seconds)s seconds")
        return BarGraph(
            "searches",
            _("Quick match searches"),
            _("A search found nobody if it was cancelled, closed, or left for another table."),
            _("Searches that found nobody: %(share)s")
            % self._share([outcome.NOBODY], outcome.values),
            self._starts,
            [
                self._sum(
                    within % {"seconds": local_digits(searches.AT_ONCE)}, "green", outcome.AT_ONCE
                ),
                self._sum(
                    within % {"seconds": local_digits(searches.SOON)}, "yellow", outcome.SOON
                ),
                self._sum(_("After a longer wait"), "blue", outcome.LATE),
                self._sum(_("Found nobody"), "red", outcome.NOBODY),
            ],
        )

    def _waits(self) -> BarGraph:
        def mean(sums: Counter[str]) -> int | None:
            return _divided(sums["waited_ms"], 1000 * sums["paired"])

        overall = mean(self._total)
        return BarGraph(
            "waits",
            _("The wait for a quick match"),
            _("The average of those who found a match."),
            _("Seconds on average: %(seconds)s")
            % {"seconds": "–" if overall is None else local_digits(overall)},
            self._starts,
            [Series(_("Seconds waited"), "blue", [mean(one.sums) for one in self._periods])],
        )

    def _endings(self) -> BarGraph:
        left = ["resigned", "deserted"]
        return BarGraph(
            "endings",
            _("Matches left"),
            _(
                "Matches on the day that they ended. A player who left and came back has not left. "
                "One who was banned or removed, or deleted their account, has stopped playing."
            ),
            _("Matches that someone left: %(share)s") % self._share(left, [*left, "played_out"]),
            self._starts,
            [
                self._sum(_("Someone stopped playing"), "red", "deserted"),
                self._sum(_("Someone resigned"), "yellow", "resigned"),
                self._sum(_("Everyone stayed"), "green", "played_out"),
            ],
        )

    def _sum(self, label: str, colour: str, *names: str) -> Series:
        values = [sum(period.sums[name] for name in names) for period in self._periods]
        return Series(label, colour, values)

    def _share(self, some: Sequence[str], every: Sequence[str]) -> dict[str, str]:
        part, whole = (sum(self._total[name] for name in names) for names in (some, every))
        if not whole:
            return {"share": "–"}
        percent = f"{local_digits(round(100 * part / whole))}{_percent()}"
        numbers = {"part": local_digits(part), "whole": local_digits(whole), "percent": percent}
        return {"share": _("%(part)s of %(whole)s (%(percent)s)") % numbers}


def _divided(part: int, whole: int) -> int | None:
    return round(part / whole) if whole else None


def _percent() -> str:
    return "٪" if get_language() == "fa" else "%"
