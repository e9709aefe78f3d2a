"""Who has a page open on this process. It belongs to the event loop."""

import secrets
import time
from collections import Counter, defaultdict
from functools import partial

from django.conf import settings

from games.matches import presence
from games.matches.presence import Attendance, Share
from khouki_site.common import lanes

Room = int | None  # A match's id, or None for the lobby.


class Visits:
    def __init__(self) -> None:
        self.worker = secrets.token_hex(8)
        self.share = Share()
        self._pages: defaultdict[Room, Counter[int | None]] = defaultdict(Counter)
        # For each room that may have changed, what the database has, or None if that is unknown.
        self._reported: dict[Room, Attendance | None] = {}
        self._signed_at = float("-inf")

    def arrive(self, room: Room, user_id: int | None) -> None:
        self._count(room, user_id, 1)

    def depart(self, room: Room, user_id: int | None) -> None:
        self._count(room, user_id, -1)

    async def report(self) -> None:
        """Tell the database, and so the other processes, what has changed."""
        if time.monotonic() - self._signed_at >= presence.WORKER_SIGNS_EVERY.total_seconds():
            await self._sign_on()
        reported, self._reported = self._reported, {}
        # A page that left and came back is no change.
        rooms = {
            room: now for room in reported if (now := self._attendance(room)) != reported[room]
        }
        if rooms:
            try:
                report = partial(presence.report, worker=self.worker, rooms=rooms)
                await lanes.write_in_background(report)
            except Exception:
                self._reported |= dict.fromkeys(rooms)
                raise

    async def _sign_on(self) -> None:
        if await lanes.write_in_background(partial(presence.sign_on, worker=self.worker)):
            self._reported |= dict.fromkeys(self._pages)
        self._signed_at = time.monotonic()
        if settings.REDIS_URL:  # Otherwise there is one process, and any other row is a dead one's.
            self.share = await lanes.UPDATES.run(partial(presence.share_of, self.worker))

    def _count(self, room: Room, user_id: int | None, step: int) -> None:
        if room not in self._reported:
            self._reported[room] = self._attendance(room)
        pages = self._pages[room]
        pages[user_id] += step
        if not pages[user_id]:
            del pages[user_id]
        if not pages:
            del self._pages[room]

    def _attendance(self, room: Room) -> Attendance:
        pages = self._pages.get(room, Counter())
        return Attendance(frozenset(filter(None, pages)), pages[None])


visits = Visits()
