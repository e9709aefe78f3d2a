"""The socket of a page that shows neither a table nor the lobby."""

from games.live.consumers import PageConsumer
from games.table import updates
from khouki_site.common.lanes import Priority


class InboxConsumer(PageConsumer):
    async def enter(self) -> None:
        await self.admit(lambda: None, Priority.POLL)
        await self.join_room(None)
        await self.redraw()

    async def redraw(self) -> None:
        await self.show([updates.stamps(self.user)])
