"""Limits and deadlines for slow matches, which allow days for each move."""

from datetime import datetime, timedelta

from django.utils.translation import gettext as _

from accounts.models import User
from games.models import Match, Pulse, Seat
from games.models.time_controls import DAY
from khouki_site.common.persian import local_digits
from khouki_site.common.refusals import Refused

MOST_UNFINISHED = 20
SHORT_OF_TIME = 0.25  # The player is reminded when this fraction of their time is left.


class TooManySlowMatches(Refused):
    def __str__(self) -> str:
        reason = _("You can have %(count)s slow matches at once. Finish or leave one first.")
        return reason % {"count": local_digits(MOST_UNFINISHED)}


def ensure_room_for(match: Match, user: User) -> None:
    if not match.is_slow:
        return
    seats = Seat.objects.filter(user=user, left_at=None, match__clock__gte=DAY)
    if seats.filter(match__ended_at=None).count() >= MOST_UNFINISHED:
        raise TooManySlowMatches


def next_deadline(match: Match, now: datetime) -> datetime:
    """Return the time of the turn's reminder or, once that has passed, of its timeout."""
    assert match.clock
    assert match.turn_ends_at
    reminder = match.turn_ends_at - timedelta(seconds=match.clock * SHORT_OF_TIME)
    return reminder if now < reminder else match.turn_ends_at


def is_short_of_time(match: Match) -> bool:
    """Whether this turn's reminder time has passed, so that the next deadline is the timeout."""
    return match.deadline == match.turn_ends_at


def short_outages() -> timedelta:
    """Return the total length of all brief outages. A slow match's turn is extended by these."""
    return Pulse.objects.values_list("short_outages", flat=True).first() or timedelta()
