"""The lobby changes too often to push each change, so a job renders it once a second."""

import time

from games.live import pages
from games.lobby.listing import Rendering, render_lobby
from khouki_site.common import groups, lanes

STALE_AFTER = 3  # Seconds for which the rendered lobby may be reused.


class Lobby:
    def __init__(self) -> None:
        self.latest: Rendering | None = None
        self._refreshed_at = float("-inf")

    def cached(self) -> Rendering | None:
        return self.latest if time.monotonic() - self._refreshed_at < STALE_AFTER else None

    def rendering(self) -> Rendering:
        return self.cached() or render_lobby()

    async def refresh(self) -> None:
        """Render the lobby if anyone has it open, and send a group message if a page is stale."""
        if pages.shown(Rendering):
            self.latest = await lanes.UPDATES.run(render_lobby)
            self._refreshed_at = time.monotonic()
            if any(shown.version != self.latest.version for shown in pages.shown(Rendering)):
                await groups.send_locally(groups.LOBBY, {"type": "lobby.changed"})


lobby = Lobby()
