"""The home page's socket."""

from games.live.consumers import PageConsumer
from games.lobby.broadcast import lobby
from khouki_site.common.lanes import Priority


class LobbyConsumer(PageConsumer):
    async def enter(self) -> None:
        rendering = await self.admit(lobby.rendering, Priority.PAGE)
        await self.join_room(None)
        self.cleanup.callback(lobby.viewers.discard, self)
        await lobby.enter(self, rendering)

    async def redraw(self) -> None:
        if self in lobby.viewers:
            await lobby.show(self)
