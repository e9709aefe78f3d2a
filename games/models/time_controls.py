"""The time allowed per move: unlimited, seconds or days. `Match.clock` stores it in seconds."""

from dataclasses import dataclass
from datetime import timedelta

from django.utils.translation import gettext, ngettext

from khouki_site.common.persian import local_digits

DAY = 24 * 60 * 60
CLOCKS, SLOW_CLOCKS = (15, 30, 60), (DAY, 3 * DAY)
DEFAULT_CLOCK = 30


@dataclass(frozen=True, slots=True)
class TimeControl:
    seconds: int | None

    def __str__(self) -> str:
        if self.seconds is None:
            return gettext("No clock")
        if not self.is_slow:
            return gettext("%(count)s seconds a move") % {"count": local_digits(self.seconds)}
        days = self.seconds // DAY
        words = ngettext("%(count)s day a move", "%(count)s days a move", days)
        return words % {"count": local_digits(days)}

    @property
    def is_slow(self) -> bool:
        """Whether a move may take a day or more, so players need not be online together."""
        return self.seconds is not None and self.seconds >= DAY

    @property
    def table_waits(self) -> timedelta:
        """How long a table stays open before the deal, after the last change to it."""
        return timedelta(days=7 if self.is_slow else 1)
