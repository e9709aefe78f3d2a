"""The home page's socket."""

from games.live.consumers import PageConsumer
from games.lobby.broadcast import lobby


class LobbyConsumer(PageConsumer):
    async def enter(self) -> None:
        await self.settle_in(None)
        self.cleanup.callback(lobby.viewers.discard, self)
        await lobby.enter(self)

    async def redraw(self) -> None:
        if self in lobby.viewers:
            await lobby.show(self)
