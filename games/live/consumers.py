"""A page's socket. It only translates: services write, and the hub says what to show.

The page sends JSON: {"ping": messages received} or {"number": moves made, "move": {…}}.
It gets HTML fragments, or {"now": the server's time, "notice": the site notice's stamp} for a ping.
"""

import json
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from typing import Any

from channels.exceptions import DenyConnection, StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.utils import timezone, translation

from accounts.models import User
from games.live import protocol
from games.live.handshake import Handshake
from games.live.hub import hub
from games.live.notice import notice
from games.live.visits import visits
from games.matches import turns
from games.matches.refusals import NotSeated
from games.models import Match
from games.rules.moves import is_integer
from games.table import scenes, updates
from khouki_site.common import counters
from khouki_site.common.errors import refusal_fragment
from khouki_site.common.outages import DATABASE_AWAY
from khouki_site.common.refusals import Invalid, Refused, TooFast, TryAgain
from khouki_site.common.threads import in_thread, in_writer

BURST, PER_SECOND = 60, 10
FAR_BEHIND = 400  # Sending never blocks, so what a page does not read would pile up here.
SIGNED_OUT, TOO_FAST, NOT_READING = 4001, 4002, 4003


class PageConsumer(AsyncWebsocketConsumer):
    user: User | None = None

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        self.scope, self.base_send = scope, send
        self.handshake = Handshake.of(scope)
        self.language = self.handshake.language
        self.shown: Sequence[int] = ()  # Hashes: the text itself would be 8 kB a socket.
        self.sent = self.read = 0
        self.allowance, self.heard_at = float(BURST), time.monotonic()
        self.closing = False
        # Unlike disconnect(), this also unwinds after an exception.
        with ExitStack() as self.cleanup, suppress(StopConsumer):
            # The hub listens to the layer for everyone, so there is only the socket to wait for.
            # Channels' own loop would start a task and visit its database thread for each message.
            while True:
                message = await receive()
                await getattr(self, message["type"].replace(".", "_"))(message)

    async def websocket_disconnect(self, message: object) -> None:
        raise StopConsumer

    async def connect(self) -> None:
        try:
            self.user = await in_thread(self.handshake.admit)
            await self.enter()
        except (Refused, Match.DoesNotExist, *DATABASE_AWAY):
            raise DenyConnection from None

    async def enter(self) -> None:
        raise NotImplementedError

    async def redraw(self) -> None:
        raise NotImplementedError

    async def act(self, message: dict[str, Any]) -> None:
        raise Invalid

    async def settle_in(self, room: int | None) -> None:
        await self.accept()
        user_id = self.user.pk if self.user else None
        visits.arrive(room, user_id)
        self.cleanup.callback(visits.depart, room, user_id)
        if user_id:
            hub.follow(self, user_id)
            self.cleanup.callback(hub.unfollow, self, user_id)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if not self.within_rate():
            await self.refuse(TooFast(1))
            await self.hang_up(TOO_FAST)
        if self.closing:
            return
        try:
            message = protocol.json_object(text_data)
            if is_integer(read := message.get("ping")):
                self.read = min(read, self.sent)
                now = updates.milliseconds(timezone.now())
                await self.say(json.dumps({"now": now, "notice": notice.stamp}))
            else:
                await self.act(message)
        except Refused as refusal:
            await self.refuse(refusal)
        except DATABASE_AWAY:
            await self.refuse(TryAgain())

    async def show(self, fragments: Sequence[str]) -> None:
        news = "".join(fragment for fragment in fragments if hash(fragment) not in self.shown)
        self.shown = [hash(fragment) for fragment in fragments]
        if news:
            await self.say(news)

    async def check_account(self) -> None:
        if user := await in_thread(self.handshake.user):
            self.user = user
            await self.redraw()
        else:
            await self.hang_up(SIGNED_OUT)

    async def refuse(self, refusal: Refused) -> None:
        """The sender gets the reason, and the present table."""
        with translation.override(self.language):
            reason = refusal_fragment(refusal)
        await self.say(reason)
        self.shown = ()
        await self.redraw()

    async def say(self, text: str) -> None:
        if self.sent - self.read > FAR_BEHIND:
            await self.hang_up(NOT_READING)
        if not self.closing:
            self.sent += 1
            await self.send(text)

    async def hang_up(self, code: int) -> None:
        if not self.closing:
            self.closing = True
            await self.close(code)

    def within_rate(self) -> bool:
        now = time.monotonic()
        earned = (now - self.heard_at) * PER_SECOND * settings.LIMIT_FACTOR
        self.allowance, self.heard_at = min(self.allowance + earned, BURST) - 1, now
        return self.allowance >= 0


class MatchConsumer(PageConsumer):
    async def enter(self) -> None:
        code = self.scope["url_route"]["kwargs"]["code"]
        scene = await in_thread(lambda: scenes.scene_of(Match.objects.get(code=code)))
        self.match_id = scene.snapshot.match.pk
        await self.settle_in(self.match_id)
        self.cleanup.callback(hub.leave, self, self.match_id)
        await hub.enter(self, scene)

    async def redraw(self) -> None:
        if room := hub.rooms.get(self.match_id):
            await room.show([self])

    async def act(self, message: dict[str, Any]) -> None:
        number, move = protocol.numbered_move(message)
        if self.user is None:
            raise NotSeated
        with counters.MOVES.time():
            await in_writer(
                turns.make_move, match_id=self.match_id, user=self.user, number=number, move=move
            )
