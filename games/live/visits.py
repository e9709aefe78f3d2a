"""Who has a page open on this process, by socket or by polling."""

import secrets
import threading
import time
from collections import Counter, defaultdict

from games.matches import presence
from games.matches.presence import Attendance

Room = int | None  # A match's id, or None for the lobby.
POLL_LASTS = 6


class Visits:
    def __init__(self) -> None:
        self.worker = secrets.token_hex(8)
        self._lock = threading.Lock()
        self._pages: defaultdict[Room, Counter[int | None]] = defaultdict(Counter)
        self._polls: dict[tuple[Room, int | None, str], float] = {}
        self._changed: set[Room] = set()
        self._signed_at = float("-inf")

    def arrive(self, room: Room, user_id: int | None) -> None:
        with self._lock:
            self._count(room, user_id, 1)

    def depart(self, room: Room, user_id: int | None) -> None:
        with self._lock:
            self._count(room, user_id, -1)

    def polled(self, room: Room, user_id: int | None, browser: str) -> None:
        with self._lock:
            if (room, user_id, browser) not in self._polls:
                self._count(room, user_id, 1)
            self._polls[room, user_id, browser] = time.monotonic()

    def report(self) -> None:
        """Tell the database, and so the other processes, what has changed."""
        now, forgotten = time.monotonic(), False
        if now - self._signed_at >= presence.WORKER_SIGNS_EVERY.total_seconds():
            forgotten = presence.sign_on(worker=self.worker)
            self._signed_at = now
        with self._lock:
            for visit in [visit for visit, at in self._polls.items() if now - at > POLL_LASTS]:
                del self._polls[visit]
                self._count(visit[0], visit[1], -1)
            changed = self._changed | (set(self._pages) if forgotten else set())
            rooms = {room: self._attendance(room) for room in changed}
            self._changed = set()
        try:
            if rooms:
                presence.report(worker=self.worker, rooms=rooms)
        except Exception:
            with self._lock:
                self._changed |= changed
            raise

    def _count(self, room: Room, user_id: int | None, step: int) -> None:
        pages = self._pages[room]
        pages[user_id] += step
        if not pages[user_id]:
            del pages[user_id]
        if not pages:
            del self._pages[room]
        self._changed.add(room)

    def _attendance(self, room: Room) -> Attendance:
        pages = self._pages.get(room, Counter())
        return Attendance(frozenset(filter(None, pages)), pages[None])


visits = Visits()
