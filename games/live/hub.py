"""One hub in each process turns announcements into updates for its own sockets."""

import asyncio
import logging
from collections.abc import Coroutine, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import partial
from itertools import count
from typing import Any, Protocol

from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import User
from games.live.visits import visits
from games.matches import relayed_moves, snapshots
from games.table import scenes, updates
from games.table.scenes import Scene
from khouki_site.common import announcements, lanes
from khouki_site.common.announcements import Announcement
from khouki_site.common.isolation import isolated
from khouki_site.common.outages import is_outage
from khouki_site.common.prepared import prepared
from khouki_site.common.refusals import Busy

# A sweep looks this far behind the last one, for slow commits and other machines' clocks,
SWEEP_OVERLAP = timedelta(seconds=5)
# So that nothing stays stale for good, every few sweeps also look at the next rooms in turn.
RECHECK_EVERY, ROOMS_RECHECKED = 10, 500

logger = logging.getLogger(__name__)


class Visitor(Protocol):
    """An open page."""

    user: User | None

    async def check_account(self) -> None: ...


class Viewer(Visitor, Protocol):
    """An open page that can be sent updates."""

    language: str

    async def show(self, fragments: Sequence[str]) -> None: ...


@dataclass
class Room:
    scene: Scene
    viewers: set[Viewer] = field(default_factory=set)
    pollers: set[Visitor] = field(default_factory=set)  # They only need `scene` to be current.

    async def show(self, viewers: Iterable[Viewer]) -> None:
        for viewer in list(viewers):
            with isolated("Cannot update a page of match %s", self.scene.snapshot.match.pk):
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
        self.rooms_by_code: dict[str, Room] = {}
        self.by_user: dict[int, set[Visitor]] = {}
        self.lobby_changed = True
        self._stale: set[int] = set()
        self._to_recheck: list[int] = []
        self._sweeps = count()
        self._swept_at = timezone.now()
        self._tasks: set[asyncio.Task[None]] = set()

    async def enter(self, viewer: Viewer, scene: Scene) -> None:
        room = self.open_room(scene)
        room.viewers.add(viewer)
        await room.advance(scene)
        await room.show([viewer])

    def open_room(self, scene: Scene) -> Room:
        match = scene.snapshot.match
        if match.pk not in self.rooms:
            self.rooms[match.pk] = self.rooms_by_code[match.code] = Room(scene)
            announcements.follow(match.pk)
        return self.rooms[match.pk]

    def leave(self, visitor: Visitor, match_id: int) -> None:
        if room := self.rooms.get(match_id):
            room.viewers -= {visitor}
            room.pollers.discard(visitor)
            if not room.viewers and not room.pollers:
                del self.rooms[match_id], self.rooms_by_code[room.scene.snapshot.match.code]
                announcements.follow(match_id, following=False)

    @contextmanager
    def attending(self, visitor: Visitor, room: int | None) -> Iterator[None]:
        """Count the page as present, and have it check its account whenever that changes."""
        user_id = visitor.user.pk if visitor.user else None
        visits.arrive(room, user_id)
        if user_id:
            self.follow(visitor, user_id)
        try:
            yield
        finally:
            visits.depart(room, user_id)
            if user_id:
                self.unfollow(visitor, user_id)

    def follow(self, visitor: Visitor, user_id: int) -> None:
        self.by_user.setdefault(user_id, set()).add(visitor)

    def unfollow(self, visitor: Visitor, user_id: int) -> None:
        self.by_user[user_id].discard(visitor)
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
            if move := announcement.get("move"):
                relayed_moves.apply(pk, announcement["version"], move)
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
            changes = partial(_changes, self._swept_at - SWEEP_OVERLAP, self._rooms_to_recheck())
            matches, users = await lanes.UPDATES.run(changes)
            for pk, versions in matches.items():
                if (room := self.rooms.get(pk)) and versions.has_news_for(room.scene.versions):
                    self._stale.add(pk)
            await self._reload_stale()
            for pk, access_version in users.items():
                for viewer in list(self.by_user.get(pk, ())):
                    if viewer.user and viewer.user.access_version < access_version:
                        with isolated("Cannot check the account of a page"):
                            await viewer.check_account()
        self._swept_at = now

    def _rooms_to_recheck(self) -> list[int]:
        if next(self._sweeps) % RECHECK_EVERY:
            return []
        self._to_recheck = self._to_recheck[ROOMS_RECHECKED:] or list(self.rooms)
        return self._to_recheck[:ROOMS_RECHECKED]

    async def _show_snapshot(self, room: Room, snapshot: snapshots.Snapshot) -> None:
        await room.advance(replace(room.scene, snapshot=snapshot))

    async def _reload_stale(self) -> None:
        stale, self._stale = self._stale, set()
        for scene in await lanes.UPDATES.run(partial(scenes.scenes_of, stale)) if stale else ():
            if room := self.rooms.get(scene.snapshot.match.pk):
                await room.advance(scene)

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        error = None if task.cancelled() else task.exception()
        # The sweep makes up for an update that overload or an outage has stopped.
        if error and not isinstance(error, Busy) and not is_outage(error):
            logger.error("An update failed", exc_info=error)


def _changes(
    since: datetime, recheck: list[int]
) -> tuple[dict[int, scenes.Versions], dict[int, int]]:
    matches = scenes.versions(shown_by=visits.worker, changed_since=since, also=recheck)
    return matches, dict(_changed_accounts(since))


@prepared
def _changed_accounts(since: datetime) -> QuerySet[User, tuple[int, int]]:
    return User.objects.filter(access_changed_at__gte=since).values_list("pk", "access_version")


hub = Hub()
