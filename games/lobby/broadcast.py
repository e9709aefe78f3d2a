"""The live lobby: rendered at most once a second for each language, however many look at it."""

import time

from django.conf import settings

from games.live.hub import Viewer, hub
from games.lobby.listing import lobby_html
from games.table import updates
from khouki_site.common.threads import in_thread

REDRAWN_AT_LEAST_EVERY = 5


class Lobby:
    def __init__(self) -> None:
        self.viewers: set[Viewer] = set()
        self._html: dict[str, str] = {}
        self._drawn_at = 0.0

    async def enter(self, viewer: Viewer) -> None:
        if not self.viewers:  # Nobody kept it fresh.
            await self._draw()
        self.viewers.add(viewer)
        await self.show(viewer)

    async def show(self, viewer: Viewer) -> None:
        await viewer.show((updates.stamps(viewer.user), self._html[viewer.language]))

    async def refresh(self) -> None:
        due = hub.lobby_changed or time.monotonic() - self._drawn_at > REDRAWN_AT_LEAST_EVERY
        if self.viewers and due:
            before = self._html
            await self._draw()
            for viewer in list(self.viewers) if self._html != before else ():
                await self.show(viewer)

    async def _draw(self) -> None:
        hub.lobby_changed, self._drawn_at = False, time.monotonic()
        self._html = dict(await in_thread(lobby_html, dict(settings.LANGUAGES)))


lobby = Lobby()
