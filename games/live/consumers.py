"""WebSocket consumers, which update a browser's page when a channel layer message arrives."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

from channels.consumer import get_handler_name
from channels.exceptions import DenyConnection
from django.conf import settings
from django.core.exceptions import ObjectDoesNotExist
from django.utils import translation

from games.live import connection, pages, protocol
from games.live.connection import Close, PageConnection
from games.live.middleware import session_user
from games.live.pages import AccountOnly, Content, OpenPage
from games.live.tables import LiveTable
from games.live.visits import visits
from games.matches import relayed_moves, turns
from games.matches.refusals import NotSeated
from games.table import states
from khouki_site.common import counters, groups, lanes, zones
from khouki_site.common.channel_layers import Message
from khouki_site.common.errors import refusal_fragment
from khouki_site.common.lanes import Priority
from khouki_site.common.middleware import language_of
from khouki_site.common.outages import DATABASE_AWAY
from khouki_site.common.refusals import Busy, Invalid, Refused, TryAgain

logger = logging.getLogger(__name__)
# Each match's newest consumer, by match code. A new consumer reuses its table, to save a query.
_newest_at: "WeakValueDictionary[str, MatchConsumer]" = WeakValueDictionary()


class PageConsumer(PageConnection):
    """A page's WebSocket. It sends changes to the user's account; subclasses add other content."""

    scope: Any

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        self.page = OpenPage(scope["user"], AccountOnly())
        self.joined: list[str] = []
        self.end_presence: Callable[[], None] = lambda: None
        try:
            await super().__call__(scope, receive, send)
        finally:  # Not in disconnect(), which Channels skips after an exception.
            await self.leave()

    async def dispatch(self, message: Message) -> None:
        """Call the message's handler, skipping Channels' step of closing old database connections.

        That step waits for a shared thread, and is needless: lanes close their own connections.
        """
        with suppress(Busy, *DATABASE_AWAY):  # If the handler fails, sweep.py resends later.
            await getattr(self, get_handler_name(message))(message)

    async def load(self) -> Content:
        """Load what the page shows. It may raise a model's DoesNotExist."""
        return AccountOnly()

    async def connect(self) -> None:
        self.language = language_of(self.scope["cookies"])
        # Listen for account changes before load(), so that a sign-out during it is not missed.
        pages.add(self.page)
        if self.page.user:
            await self.join(groups.of_user(self.page.user.pk))
        try:
            self.page.content = await self.load()
        except (Busy, *DATABASE_AWAY):
            await self.close_once(Close.TRY_AGAIN_LATER)
            return
        except ObjectDoesNotExist:
            self.is_closing = True
            raise DenyConnection from None
        # Add the page again, to index it by the type of its content, now that it has loaded.
        pages.add(self.page)
        for group in self.page.groups:
            await self.join(group)
        await self.accept()
        connection.accepted.add(self)
        counters.SOCKETS.inc()
        self.track_presence()
        await self.update(self.page.content)

    def track_presence(self) -> None:
        self.end_presence()
        self.end_presence = visits.track_presence(self.page)

    async def join(self, group: str) -> None:
        await self.channel_layer.group_add(group, self.channel_name)
        self.joined.append(group)

    async def leave(self) -> None:
        pages.discard(self.page)
        if self in connection.accepted:
            connection.accepted.remove(self)
            counters.SOCKETS.dec()
            self.end_presence()
        for group in self.joined:
            await self.channel_layer.group_discard(group, self.channel_name)

    async def update(self, content: Content) -> None:
        self.page.content = content
        await self.send_changed(content.seen_by(self.page.user, self.language))

    async def user_changed(self, event: Message) -> None:
        """Recheck the session. If it has ended, close the socket so the page hides the cards."""
        if self.page.user and self.page.user.access_version < event["version"]:
            self.page.user = await lanes.UPDATES.run(partial(session_user, self.scope["cookies"]))
            if self.page.user:
                await self.update(self.page.content)
            else:
                await self.close_once(Close.SIGNED_OUT)

    async def receive_message(self, message: dict[str, Any]) -> None:
        raise Invalid

    async def send_refusal(self, refusal: Refused) -> None:
        """Send the reason, then the full content, to undo a refused move that the page animated."""
        zone = self.scope["cookies"].get(zones.COOKIE, "")
        with translation.override(self.language), zones.override(zone):
            reason = refusal_fragment(refusal)
        await self.send_text(reason)
        self.fragment_hashes = ()
        await self.update(self.page.content)


class TableConsumer(PageConsumer):
    """A page with a table on it. It shows the match's changes, and takes the player's moves."""

    @property
    def table(self) -> LiveTable:
        raise NotImplementedError

    async def update_table(self, table: LiveTable) -> None:
        raise NotImplementedError

    async def match_changed(self, event: Message) -> None:
        table = self.table
        if event.get("move"):
            relayed_moves.apply(table.match_id, event["version"], event["move"])
        table = table.with_cached_moves()
        if table.version.match < event["version"]:
            table = await table.reloaded()
        await self.update_table(table)

    async def chat_changed(self, event: Message) -> None:
        if self.table.version.chat < event["version"]:
            await self.update_table(await self.table.reloaded())

    async def presence_changed(self, event: Message) -> None:
        if self.table.version.presence < event["version"]:
            await self.update_table(await self.table.reloaded())

    async def receive_message(self, message: dict[str, Any]) -> None:
        """The page has sent {"number": moves seen so far, "move": …}."""
        number, move = protocol.numbered_move(message)
        if (user := self.page.user) is None:
            raise NotSeated
        make_move = partial(
            turns.make_move, match_id=self.table.match_id, user=user, number=number, move=move
        )
        try:
            with counters.MOVES.time():
                await lanes.MOVES.run(make_move, Priority.MOVE, path=self.table.path)
        except DATABASE_AWAY:
            logger.warning("A move failed", exc_info=True)
            raise TryAgain from None


class MatchConsumer(TableConsumer):
    @property
    def table(self) -> LiveTable:
        assert isinstance(self.page.content, LiveTable)
        return self.page.content

    async def load(self) -> LiveTable:
        code = self.scope["url_route"]["kwargs"]["code"]
        # Reuse another consumer's table, but not with Redis: there may then be several processes,
        # and that table may lack a move made in another one.
        if (
            not settings.REDIS_URL
            and (other := _newest_at.get(code))
            and other in connection.accepted
        ):
            table = other.table
        else:
            load = partial(states.load_by_code, code)
            table = LiveTable(
                await lanes.REQUESTS.run(load, Priority.TABLE, path=self.scope["path"])
            )
        _newest_at[code] = self
        return table.with_cached_moves()  # Add any moves made since the table was loaded.

    async def update_table(self, table: LiveTable) -> None:
        await self.update(table)
