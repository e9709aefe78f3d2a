"""Once a second, each tournament page that anyone has open is brought up to date for them all."""

import time
from dataclasses import dataclass, field
from functools import partial

from games.live.hub import Viewer
from games.live.polling import PRESENT_FOR
from games.tournaments import fragments
from games.tournaments.fragments import Page, Rendering
from games.tournaments.models import Tournament
from khouki_site.common import lanes
from khouki_site.common.isolation import isolated

STALE_AFTER = 3  # Seconds without a refresh.


@dataclass
class Audience:
    """Those who have one page open. It belongs to the event loop."""

    version: str | None = None
    viewers: dict[Viewer, Rendering] = field(default_factory=dict)  # With what each was shown.
    wanted_at: float = field(default_factory=time.monotonic)
    refreshed_at: float = float("-inf")

    async def show(self, viewer: Viewer, rendering: Rendering) -> None:
        self.viewers[viewer] = rendering
        await viewer.show(rendering.seen_by(viewer.user))

    async def advance(self, rendering: Rendering) -> None:
        self.version, self.refreshed_at = rendering.version, time.monotonic()
        for viewer, shown in list(self.viewers.items()):
            if shown.version != rendering.version and viewer in self.viewers:
                with isolated("Cannot update a tournament's page"):
                    await self.show(viewer, rendering)


_audiences: dict[Page, Audience] = {}  # No more than there are sockets and polling pages.


def audience_of(page: Page) -> Audience:
    audience = _audiences.setdefault(page, Audience())
    audience.wanted_at = time.monotonic()
    return audience


def current_version(page: Page) -> str | None:
    """For a poll, which also keeps the page current."""
    audience = audience_of(page)
    is_current = audience.wanted_at - audience.refreshed_at < STALE_AFTER
    return audience.version if is_current else None


async def refresh() -> None:
    for page, audience in list(_audiences.items()):
        if not audience.viewers and time.monotonic() - audience.wanted_at > PRESENT_FOR:
            del _audiences[page]
            continue
        with isolated("Cannot render a tournament's page"):
            try:
                await audience.advance(await lanes.UPDATES.run(partial(fragments.render, page)))
            except Tournament.DoesNotExist:  # Housekeeping has deleted one that was never played.
                del _audiences[page]
