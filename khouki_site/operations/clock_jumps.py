"""Distrusts the system clock for a day after it jumps, so that no data is deleted too early."""

from datetime import datetime, timedelta

from django.utils import timezone

from games.matches.clocks import LARGE_JUMP
from games.models import Pulse

DOUBTED_FOR = timedelta(days=1)


def time_before_jump() -> datetime | None:
    """Return the time just before the system clock's last large jump, if that was within a day."""
    now = timezone.now()
    if (pulse := Pulse.objects.first()) is None:
        return None
    # `pulse.at` is updated every second, so a large gap is a jump that is not yet recorded.
    if abs(now - pulse.at) > LARGE_JUMP:
        return pulse.at
    return pulse.jumped_from if pulse.jumped_to and now - pulse.jumped_to < DOUBTED_FOR else None


def time_for_deleting() -> datetime:
    """Return the time to use for expiry checks: now, or the time before a recent forward jump."""
    now = timezone.now()
    return min(now, time_before_jump() or now)


def was_set_back() -> bool:
    before = time_before_jump()
    return before is not None and before > timezone.now()
