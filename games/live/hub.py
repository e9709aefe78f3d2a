"""One hub in each process turns announcements into updates for its own sockets."""

import asyncio
import logging
from collections.abc import Coroutine, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any, Protocol

from django.utils import timezone

from accounts.models import User
from games.matches import snapshots
from games.table import scenes, updates
from games.table.scenes import Scene
from khouki_site.common.announcements import Announcement
from khouki_site.common.outages import DATABASE_AWAY
from khouki_site.common.threads import in_thread

# A sweep looks this far behind the last one, for slow commits and other machines' clocks,
SWEEP_OVERLAP = timedelta(seconds=5)
ROLL_CALL = 50  # and at this many more rooms in turn, so that nothing stays stale for good.

logger = logging.getLogger(__name__)


class Viewer(Protocol):
    user: User | None
    language: str

    async def show(self, fragments: Sequence[str]) -> None: ...
    async def check_account(self) -> None: ...


@dataclass
class Room:
    scene: Scene
    viewers: set[Viewer] = field(default_factory=set)

    async def show(self, viewers: Iterable[Viewer]) -> None:
        for viewer in list(viewers):
            await viewer.show(updates.fragments(self.scene, viewer.user, viewer.language))

    async def advance(self, scene: Scene) -> None:
        """Readings may arrive out of order; the table never goes back."""
        if self.scene.versions.match >= scene.versions.match:
            scene = replace(scene, snapshot=self.scene.snapshot)
        if scene.versions != self.scene.versions:
            self.scene = scene
            await self.show(self.viewers)


class Hub:
    def __init__(self) -> None:
        self.rooms: dict[int, Room] = {}
        self.by_user: dict[int, set[Viewer]] = {}
        self.lobby_changed = True
        self._stale: set[int] = set()
        self._roll: list[int] = []
        self._swept_at = timezone.now()
        self._tasks: set[asyncio.Task[None]] = set()

    async def enter(self, viewer: Viewer, scene: Scene) -> None:
        room = self.rooms.setdefault(scene.snapshot.match.pk, Room(scene))
        room.viewers.add(viewer)
        await room.advance(scene)
        await room.show([viewer])

    def leave(self, viewer: Viewer, match_id: int) -> None:
        if room := self.rooms.get(match_id):
            room.viewers.discard(viewer)
            if not room.viewers:
                del self.rooms[match_id]

    def follow(self, viewer: Viewer, user_id: int) -> None:
        self.by_user.setdefault(user_id, set()).add(viewer)

    def unfollow(self, viewer: Viewer, user_id: int) -> None:
        self.by_user[user_id].discard(viewer)
        if not self.by_user[user_id]:
            del self.by_user[user_id]

    def hear(self, announcement: Announcement) -> None:
        topic, pk = announcement["topic"], announcement["pk"]
        if topic == "lobby":
            self.lobby_changed = True
        elif topic == "user":
            for viewer in self.by_user.get(pk, ()):
                self._spawn(viewer.check_account())
        elif room := self.rooms.get(pk):
            known = snapshots.remembered(pk)
            if topic == "match" and known and known.match.version >= announcement["version"]:
                self._spawn(self._show_snapshot(room, known))
            else:
                if not self._stale:
                    self._spawn(self._reload_stale())
                self._stale.add(pk)

    async def sweep(self) -> None:
        """Compare versions with the database, so that a lost announcement costs a second."""
        now = timezone.now()
        if self.rooms or self.by_user:
            self._roll = self._roll[ROLL_CALL:] or list(self.rooms)
            matches, users = await in_thread(
                _changes, self._swept_at - SWEEP_OVERLAP, self._roll[:ROLL_CALL]
            )
            for pk, versions in matches.items():
                if (room := self.rooms.get(pk)) and versions.has_news_for(room.scene.versions):
                    self._stale.add(pk)
            await self._reload_stale()
            for pk, access_version in users.items():
                for viewer in list(self.by_user.get(pk, ())):
                    if viewer.user and viewer.user.access_version < access_version:
                        await viewer.check_account()
        self._swept_at = now

    async def _show_snapshot(self, room: Room, snapshot: snapshots.Snapshot) -> None:
        await room.advance(replace(room.scene, snapshot=snapshot))

    async def _reload_stale(self) -> None:
        stale, self._stale = self._stale, set()
        for scene in await in_thread(scenes.scenes_of, stale) if stale else ():
            if room := self.rooms.get(scene.snapshot.match.pk):
                await room.advance(scene)

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        error = None if task.cancelled() else task.exception()
        if error and not isinstance(error, DATABASE_AWAY):  # The next sweep makes up for that.
            logger.error("An update failed", exc_info=error)


def _changes(since: datetime, roll: list[int]) -> tuple[dict[int, scenes.Versions], dict[int, int]]:
    users = User.objects.filter(access_changed_at__gte=since).values_list("pk", "access_version")
    return dict(scenes.versions(changed_since=since, also=roll)), dict(users)


hub = Hub()
