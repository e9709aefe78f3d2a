"""Serves the deadlines that are due. Every process runs one; a doubled timer is harmless."""

import asyncio
import logging
from datetime import datetime, timedelta

from django.conf import settings
from django.utils import timezone

from games.matches import clocks
from khouki_site.common.outages import DATABASE_AWAY
from khouki_site.common.threads import in_thread, in_writer

logger = logging.getLogger(__name__)


class Timekeeper:
    def __init__(self) -> None:
        self._pulsed_at: datetime | None = None
        # It looks at least this often, so no bot's turn can both begin and fall due unseen.
        self._stride = timedelta(seconds=min(max(settings.BOT_PAUSE, 0.02), 1))

    async def keep_time(self) -> None:
        """One stride: serve each deadline in it, at its moment."""
        until = timezone.now() + self._stride
        await self._pulse()
        for match_id, deadline in await in_thread(clocks.upcoming, until=until):
            await _sleep_until(deadline)
            await self._pulse()  # A stall just now must be given back before anyone times out.
            try:
                await in_writer(clocks.serve_deadline, match_id=match_id)
            except DATABASE_AWAY:
                raise
            except Exception:  # One broken match must not stop the clocks of the others.
                logger.exception("Cannot serve the deadline of match %s", match_id)
        await _sleep_until(until)

    async def _pulse(self) -> None:
        now = timezone.now()
        if self._pulsed_at is None or abs(now - self._pulsed_at) >= clocks.PULSE_EVERY:
            await in_writer(clocks.beat_pulse)
            self._pulsed_at = now


async def _sleep_until(moment: datetime) -> None:
    if (seconds := (moment - timezone.now()).total_seconds()) > 0:
        await asyncio.sleep(min(seconds, 1) + 0.002)
