"""Plays bots' moves and times out turns when due. Each process handles a share of the matches."""

import asyncio
import heapq
import re
import time
from datetime import datetime, timedelta
from functools import partial

from django.conf import settings
from django.utils import timezone

from games.live.visits import visits
from games.matches import clocks
from khouki_site.common import lanes
from khouki_site.common.isolation import isolated
from khouki_site.common.lanes import Priority

# If overload delays or refuses a player's request, their match's turn clock keeps being restarted
# for this many seconds. That covers the browser's retry (up to 6 s), plus one restart after it.
CLOCK_HELD_FOR = 7 + clocks.RESTARTS_EVERY.total_seconds()
MOST_HELD, RESTARTED_AT_ONCE = 5000, 20


class Timekeeper:
    def __init__(self, table_paths: re.Pattern[str]) -> None:
        """`table_paths` matches the URLs used to play at a table. Group 1 is the match's code."""
        self._table_paths = table_paths
        self._pulsed_at: datetime | None = None
        # A bot waits BOT_PAUSE seconds to move, so read deadlines that often or it will be late.
        self._interval = timedelta(seconds=min(max(settings.BOT_PAUSE, 0.02), 1))
        self._held_until: dict[str, float] = {}  # Keyed by match code.

    async def keep_time(self) -> None:
        """Run for one `_interval`, playing each bot move and turn timeout as it falls due."""
        until = timezone.now() + self._interval
        await self._give_time_back()
        upcoming = partial(clocks.upcoming, until=until, shard=visits.shard)
        due = sorted((at, pk) for pk, at in await lanes.MOVES.run(upcoming, Priority.MOVE))
        while due:
            deadline, match_id = heapq.heappop(due)
            await _sleep_until(deadline)
            await self._give_time_back()  # Extend the deadlines if the server has just stalled.
            with isolated("Cannot serve the deadline of match %s", match_id):
                serve = partial(clocks.serve_deadline, match_id=match_id)
                following = await lanes.MOVES.run(serve, Priority.MOVE)
                if following and following <= until:  # The match's next deadline is due too.
                    heapq.heappush(due, (following, match_id))
        await _sleep_until(until)

    async def _give_time_back(self) -> None:
        now = timezone.now()
        if self._pulsed_at is None or abs(now - self._pulsed_at) >= clocks.PULSE_EVERY:
            await lanes.MOVES.run(clocks.beat_pulse, Priority.MOVE)
            self._pulsed_at = now
            await self._hold_clocks()

    async def _hold_clocks(self) -> None:
        """Restart turn clocks where requests were delayed, so that overload times nobody out."""
        now = time.monotonic()
        held = self._held_until = {code: at for code, at in self._held_until.items() if at > now}
        for path in lanes.REQUESTS.delayed_paths() | lanes.MOVES.delayed_paths():
            if (found := self._table_paths.fullmatch(path)) and len(held) < MOST_HELD:
                held[found[1]] = now + CLOCK_HELD_FOR
        if held:
            running = await lanes.UPDATES.run(partial(clocks.restartable, codes=list(held)))
            for start in range(0, len(running), RESTARTED_AT_ONCE):
                batch = running[start : start + RESTARTED_AT_ONCE]
                await lanes.MOVES.run(partial(clocks.restart, match_ids=batch), Priority.MOVE)


async def _sleep_until(moment: datetime) -> None:
    if (seconds := (moment - timezone.now()).total_seconds()) > 0:
        await asyncio.sleep(min(seconds, 1) + 0.002)
