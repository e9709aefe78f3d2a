from dataclasses import replace
from functools import partial
from typing import Any

from games.live.consumers import TableConsumer
from games.live.rooms import LiveRoom, RoomPage
from games.live.tables import LiveTable
from games.matches.refusals import NotPlaying
from games.models import Room
from khouki_site.common import lanes
from khouki_site.common.channel_layers import Message
from khouki_site.common.lanes import Priority


class RoomConsumer(TableConsumer):
    """A room's page, for one game. When the next is dealt, the page reloads and connects anew."""

    @property
    def shown(self) -> RoomPage:
        assert isinstance(self.page.content, RoomPage)
        return self.page.content

    @property
    def table(self) -> LiveTable:
        if self.shown.table is None:
            raise NotPlaying
        return self.shown.table

    async def load(self) -> RoomPage:
        self.code: str = self.scope["url_route"]["kwargs"]["code"]
        return await lanes.REQUESTS.run(partial(_load, self.code), Priority.TABLE)

    async def update_table(self, table: LiveTable) -> None:
        await self.update(replace(self.shown, table=table))

    async def room_changed(self, event: Message) -> None:
        if room := await lanes.UPDATES.run(partial(_reload, self.shown.room.room_id, self.code)):
            await self.update(replace(self.shown, room=room))

    async def answer_ping(self, received: int, **state: Any) -> None:
        """Mark the player as absent while their tab is hidden, so that they are not dealt in."""
        await super().answer_ping(received, **state)
        if self.page.is_hidden != self.is_quiet:
            self.page.is_hidden = self.is_quiet
            self.track_presence()


def _load(code: str) -> RoomPage:
    return RoomPage.of(Room.objects.reached_by(code).get(), code)


def _reload(room_id: int, code: str) -> LiveRoom | None:
    room = Room.objects.select_related("match").filter(pk=room_id).first()
    return LiveRoom.of(room, code) if room else None
