"""The lobby is rendered at most once a second, for all sockets, polls and home pages."""

import time

from games.live.hub import Viewer, hub
from games.lobby.listing import Rendering, render_lobby
from games.table import updates
from khouki_site.common import lanes
from khouki_site.common.isolation import isolated

REDRAWN_AT_LEAST_EVERY = 5  # Seconds, as are the next two.
KEPT_CURRENT_FOR = 30  # After the last request for it.
STALE_AFTER = 3  # Without a refresh.


class Lobby:
    def __init__(self) -> None:
        self.viewers: set[Viewer] = set()
        self._rendering: Rendering | None = None
        self._drawn_at = self._refreshed_at = self._wanted_at = float("-inf")

    def rendering(self) -> Rendering:
        """For threads. It renders only if `refresh` has not been keeping one current."""
        return self._current() or render_lobby()

    def version(self) -> str | None:
        current = self._current()
        return current.version if current else None

    async def enter(self, viewer: Viewer, rendering: Rendering) -> None:
        self._rendering = self._current() or rendering
        self.viewers.add(viewer)
        await self.show(viewer)

    async def show(self, viewer: Viewer) -> None:
        assert self._rendering is not None
        html = self._rendering.seen_by(viewer.user, viewer.language)
        await viewer.show((updates.stamps(viewer.user), html))

    async def refresh(self) -> None:
        now = time.monotonic()
        if not self.viewers and now - self._wanted_at > KEPT_CURRENT_FOR:
            return
        if hub.lobby_changed or now - self._drawn_at > REDRAWN_AT_LEAST_EVERY:
            hub.lobby_changed, self._drawn_at = False, now
            before, self._rendering = self._rendering, await lanes.UPDATES.run(render_lobby)
            for viewer in list(self.viewers) if self._rendering != before else ():
                with isolated("Cannot update a home page"):
                    await self.show(viewer)
        self._refreshed_at = time.monotonic()

    def _current(self) -> Rendering | None:
        self._wanted_at = time.monotonic()
        return self._rendering if self._wanted_at - self._refreshed_at < STALE_AFTER else None


lobby = Lobby()
