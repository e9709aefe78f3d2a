from functools import partial

from games.live.consumers import PageConsumer
from games.tournaments import broadcast, fragments
from khouki_site.common import lanes
from khouki_site.common.channel_layers import Message
from khouki_site.common.lanes import Priority


class TournamentConsumer(PageConsumer):
    """The WebSocket consumer for a tournament's page and for its big-screen (projector) page."""

    async def load(self) -> fragments.Rendering:
        self.key = fragments.Page(**self.scope["url_route"]["kwargs"], language=self.language)
        return await lanes.REQUESTS.run(partial(fragments.render, self.key), Priority.TABLE)

    async def tournament_changed(self, event: Message) -> None:
        await self.update(broadcast.latest.get(self.key, self.page.content))
