"""The socket of a tournament's page, and of its big screen."""

from functools import partial

from channels.exceptions import DenyConnection

from games.live.consumers import PageConsumer
from games.tournaments import broadcast, fragments
from games.tournaments.models import Tournament
from khouki_site.common.lanes import Priority


class TournamentConsumer(PageConsumer):
    async def enter(self) -> None:
        page = fragments.Page(**self.scope["url_route"]["kwargs"], language=self.language)
        try:
            rendering = await self.admit(partial(fragments.render, page), Priority.RECONNECT)
        except Tournament.DoesNotExist:
            raise DenyConnection from None
        await self.join_room(None)
        self.audience = broadcast.audience_of(page)
        self.cleanup.callback(self.audience.viewers.pop, self, None)
        await self.audience.show(self, rendering)

    async def redraw(self) -> None:
        if shown := self.audience.viewers.get(self):
            await self.audience.show(self, shown)
