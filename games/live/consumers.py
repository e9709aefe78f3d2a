"""A page's socket. It only translates: `games.matches` writes, and the hub says what to show.

The page sends JSON: {"ping": messages received, "quiet": bool} or {"number": n, "move": …}.
It gets HTML fragments, and for a ping {"now": the server's time, "notice": the notice's stamp}.

A page that connects with `?protocol=2` gets its table or lobby as deltas, and {"notice": …} as a
heartbeat. One that is still open from release 1.0.0 gets whole fragments, and pings by itself.
"""

import json
import logging
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from typing import Any, TypeVar

from channels.exceptions import DenyConnection, StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.utils import timezone, translation

from accounts.models import User
from games.live import deltas, protocol
from games.live.handshake import Handshake
from games.live.hub import hub
from games.live.notice import notice
from games.matches import turns
from games.matches.refusals import NotSeated
from games.models import Match
from games.rules.moves import is_integer
from games.table import scenes, updates
from khouki_site.common import counters, lanes, zones
from khouki_site.common.admission import ClientGone, unless_client_leaves
from khouki_site.common.errors import refusal_fragment
from khouki_site.common.isolation import isolated
from khouki_site.common.lanes import Priority
from khouki_site.common.outages import DATABASE_AWAY
from khouki_site.common.refusals import Busy, Invalid, Refused, TooFast, TryAgain

T = TypeVar("T")

BURST, PER_SECOND = 60, 10
FAR_BEHIND = 400  # Sending never blocks, so what a page does not read would pile up here.
HEARTBEAT, QUIET_HEARTBEAT = 5, 30  # Seconds of silence after which the server sends one.
TRY_AGAIN_LATER, SIGNED_OUT, TOO_FAST, NOT_READING, SEND_FAILED = 1013, 4001, 4002, 4003, 4004

logger = logging.getLogger(__name__)
_expecting_heartbeats: set["PageConsumer"] = set()


async def send_heartbeats() -> None:
    """One message from the server costs a fraction of a ping and its answer."""
    now, heartbeat = time.monotonic(), json.dumps({"notice": notice.stamp})
    for page in list(_expecting_heartbeats):
        is_due = now - page.said_at >= (QUIET_HEARTBEAT if page.is_quiet else HEARTBEAT)
        if is_due or page.notice_stamp != notice.stamp:
            page.notice_stamp = notice.stamp
            with isolated("Cannot send a heartbeat"):
                await page.say(heartbeat)


class PageConsumer(AsyncWebsocketConsumer):
    user: User | None = None

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        self.scope, self.base_receive, self.base_send = scope, receive, send
        self.handshake = Handshake.of(scope)
        self.language = self.handshake.language
        self.takes_deltas = scope["query_string"] == b"protocol=2"
        self.shown: Sequence[int] = ()  # Hashes: the text itself would be 8 kB a socket.
        self.delta_base = b""
        self.sent = self.read = 0
        self.allowance = float(BURST)
        self.heard_at = self.said_at = time.monotonic()
        self.notice_stamp = notice.stamp
        self.closing = self.is_quiet = False
        # Unlike disconnect(), this also unwinds after an exception.
        with ExitStack() as self.cleanup, suppress(StopConsumer, ClientGone):
            # The hub listens to the layer for everyone, so there is only the socket to wait for.
            # Channels' own loop would start a task and visit its database thread for each message.
            while True:
                message = await receive()
                await getattr(self, message["type"].replace(".", "_"))(message)

    async def websocket_disconnect(self, message: object) -> None:
        raise StopConsumer

    async def connect(self) -> None:
        try:
            await self.enter()
        except (Busy, *DATABASE_AWAY):
            await self.hang_up(TRY_AGAIN_LATER)
        except (Refused, Match.DoesNotExist):
            raise DenyConnection from None

    async def enter(self) -> None:
        """Call `admit`, then `join_room`, and show the page its first fragments."""
        raise NotImplementedError

    async def redraw(self) -> None:
        raise NotImplementedError

    async def act(self, message: dict[str, Any]) -> None:
        raise Invalid

    async def admit(self, load: Callable[[], T], priority: Priority) -> T:
        """Find the user and run `load`, as one job. Raises a refusal or ClientGone."""
        job = lanes.REQUESTS.run(
            lambda: (self.handshake.admit(), load()), priority, path=self.scope["path"]
        )
        self.user, loaded = await unless_client_leaves(job, self.base_receive)
        return loaded

    async def join_room(self, room: int | None) -> None:
        await self.accept()
        self.cleanup.enter_context(hub.attending(self, room))
        if self.takes_deltas:
            _expecting_heartbeats.add(self)
            self.cleanup.callback(_expecting_heartbeats.discard, self)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self.closing:
            return
        if not self.within_rate():
            await self.refuse(TooFast(1))
            await self.hang_up(TOO_FAST)
            return
        try:
            message = protocol.json_object(text_data)
            if is_integer(read := message.get("ping")):
                self.read, self.is_quiet = min(read, self.sent), message.get("quiet") is True
                now = updates.milliseconds(timezone.now())
                await self.say(json.dumps({"now": now, "notice": notice.stamp}))
            else:
                await self.act(message)
        except Refused as refusal:
            await self.refuse(refusal)
        except DATABASE_AWAY:
            logger.warning("A move failed", exc_info=True)
            await self.refuse(TryAgain())

    async def show(self, fragments: Sequence[str]) -> None:
        """Send those that changed. The last one is the large one: the table, or the lobby."""
        news = "".join(fragment for fragment in fragments if hash(fragment) not in self.shown)
        if self.takes_deltas and hash(fragments[-1]) not in self.shown:
            news, self.delta_base = deltas.encode(news, self.delta_base)
        self.shown = [hash(fragment) for fragment in fragments]
        if news:
            await self.say(news)

    async def check_account(self) -> None:
        if user := await lanes.UPDATES.run(self.handshake.user):
            self.user = user
            await self.redraw()
        else:
            await self.hang_up(SIGNED_OUT)

    async def refuse(self, refusal: Refused) -> None:
        """Send the reason, and then the present table."""
        with translation.override(self.language), zones.override(self.handshake.zone):
            reason = refusal_fragment(refusal)
        await self.say(reason)
        self.shown = ()
        await self.redraw()

    async def say(self, text: str) -> None:
        if self.sent - self.read > FAR_BEHIND:
            await self.hang_up(NOT_READING)
        if not self.closing:
            self.sent, self.said_at = self.sent + 1, time.monotonic()
            try:
                await self.send(text)
            except Exception:  # The page has missed a delta. It polls, and opens a new socket.
                logger.exception("Cannot send %s characters to a page", len(text))
                await self.hang_up(SEND_FAILED)

    async def hang_up(self, code: int) -> None:
        if not self.closing:
            self.closing = True
            await self.close(code)

    def within_rate(self) -> bool:
        """A token bucket."""
        now = time.monotonic()
        earned = (now - self.heard_at) * PER_SECOND * settings.LIMIT_FACTOR
        self.allowance, self.heard_at = min(self.allowance + earned, BURST) - 1, now
        return self.allowance >= 0


class MatchConsumer(PageConsumer):
    async def enter(self) -> None:
        code = self.scope["url_route"]["kwargs"]["code"]
        # An open room saves reading the match. With several processes it may be a move behind
        # the one that this page has just lost.
        room = None if settings.REDIS_URL else hub.rooms_by_code.get(code)
        scene = await self.admit(
            lambda: room.scene if room else scenes.scene_at(code), Priority.RECONNECT
        )
        self.match_id = scene.snapshot.match.pk
        await self.join_room(self.match_id)
        self.cleanup.callback(hub.leave, self, self.match_id)
        await hub.enter(self, scene)

    async def redraw(self) -> None:
        if room := hub.rooms.get(self.match_id):
            await room.show([self])

    async def act(self, message: dict[str, Any]) -> None:
        number, move = protocol.numbered_move(message)
        if self.user is None:
            raise NotSeated
        make_move = partial(
            turns.make_move, match_id=self.match_id, user=self.user, number=number, move=move
        )
        with counters.MOVES.time():
            await lanes.MOVES.run(make_move, Priority.MOVE, path=self.scope["path"])
