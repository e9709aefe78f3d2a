"""Keeps a wrong clock from deleting data. After a large jump, the new time waits a day."""

from datetime import datetime, timedelta

from django.utils import timezone

from games.matches.clocks import LARGE_JUMP
from games.models import Pulse

DOUBTED_FOR = timedelta(days=1)


def time_before_jump() -> datetime | None:
    """What the clock said before its jump, if that was under a day ago."""
    now = timezone.now()
    if (pulse := Pulse.objects.first()) is None:
        return None
    if abs(now - pulse.at) > LARGE_JUMP:  # The timekeeper has not recorded the jump yet.
        return pulse.at
    return pulse.jumped_from if pulse.jumped_to and now - pulse.jumped_to < DOUBTED_FOR else None


def time_for_deleting() -> datetime:
    """Use this as "now" to decide what has expired."""
    now = timezone.now()
    return min(now, time_before_jump() or now)


def was_set_back() -> bool:
    before = time_before_jump()
    return before is not None and before > timezone.now()
