from games.live.consumers import PageConsumer
from games.lobby.broadcast import lobby
from games.lobby.listing import Rendering
from khouki_site.common import lanes
from khouki_site.common.channel_layers import Message


class LobbyConsumer(PageConsumer):
    async def load(self) -> Rendering:
        return lobby.cached() or await lanes.REQUESTS.run(lobby.rendering)

    async def lobby_changed(self, event: Message) -> None:
        await self.update(lobby.latest or self.page.content)
