"""Counts who has a page open on this process, and reports that to the database.

Use it from the event loop only.
"""

import secrets
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial

from django.conf import settings

from games.live.pages import OpenPage
from games.live.rooms import LiveRoom
from games.live.tables import LiveTable
from games.matches import presence
from games.matches.presence import Attendance, InRoom, Place, Shard
from khouki_site.common import lanes


class Visits:
    def __init__(self) -> None:
        self.worker = secrets.token_hex(8)
        self.shard = Shard()
        self._pages: defaultdict[Place, Counter[int | None]] = defaultdict(Counter)
        # The keys are the places whose visitors changed since report() ran.
        # Each value is the attendance that the database still has, or None if that is unknown.
        self._unreported: dict[Place, Attendance | None] = {}
        self._heartbeat_at = float("-inf")

    def track_presence(self, page: OpenPage) -> Callable[[], None]:
        """Count the page's user as present, until the returned function is called."""
        places, user_id = _places_of(page), page.user.pk if page.user else None

        def count(step: int) -> None:
            for place in places:
                self._count(place, user_id, step)

        count(1)
        return partial(count, -1)

    async def report(self) -> None:
        """Save changes in who has a page open to the database, where other processes read them."""
        if time.monotonic() - self._heartbeat_at >= presence.WORKER_SIGNS_EVERY.total_seconds():
            await self._sign_on()
        stored, self._unreported = self._unreported, {}
        # A page that closed and opened again since the last report needs no write.
        places = {at: now for at in stored if (now := self._attendance(at)) != stored[at]}
        if places:
            try:
                report = partial(presence.report, worker=self.worker, places=places)
                await lanes.write_in_background(report)
            except Exception:
                self._unreported |= dict.fromkeys(places)
                raise

    async def _sign_on(self) -> None:
        if await lanes.write_in_background(partial(presence.sign_on, worker=self.worker)):
            self._unreported |= dict.fromkeys(self._pages)
        self._heartbeat_at = time.monotonic()
        if settings.REDIS_URL:  # Only with Redis are there other processes to share work with.
            self.shard = await lanes.UPDATES.run(partial(presence.shard_of, self.worker))

    def _count(self, place: Place, user_id: int | None, step: int) -> None:
        if place not in self._unreported:
            self._unreported[place] = self._attendance(place)
        pages = self._pages[place]
        pages[user_id] += step
        if not pages[user_id]:
            del pages[user_id]
        if not pages:
            del self._pages[place]

    def _attendance(self, place: Place) -> Attendance:
        pages = self._pages.get(place, Counter())
        return Attendance(frozenset(filter(None, pages)), pages[None])


def _places_of(page: OpenPage) -> list[Place]:
    table = next((part.match_id for part in page.parts if isinstance(part, LiveTable)), None)
    rooms = [InRoom(part.room_id) for part in page.parts if isinstance(part, LiveRoom)]
    return [table, *rooms] if page.user and not page.is_hidden else [table]


visits = Visits()
