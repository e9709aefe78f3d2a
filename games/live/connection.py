"""The server's end of static/js/connection.js: pings, heartbeats, deltas and flow control.

A page sends JSON. A ping is {"ping": messages received, "quiet": whether the tab is hidden}.
The server sends HTML fragments, deltas of them (see deltas.py), and JSON. It answers a ping with
{"now": the server's time in milliseconds, "notice": a checksum of the site-wide announcement}.
A heartbeat has only "notice", from which the page can tell that the announcement has changed.
"""

import json
import logging
import time
from collections.abc import Sequence
from enum import IntEnum
from typing import Any

from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.utils import timezone

from games.live import deltas, protocol
from games.live.notice import notice
from games.rules.moves import is_integer
from games.table.frames import Fragment
from khouki_site.common.dates import milliseconds
from khouki_site.common.isolation import isolated
from khouki_site.common.refusals import Refused, TooFast

BURST, PER_SECOND = 60, 10  # The rate limit on one page's messages.
# Daphne's send never blocks, so messages that a page does not read would pile up in memory.
MOST_UNACKNOWLEDGED = 400
# Seconds without a message to a page before it is sent a heartbeat: a visible tab, a hidden tab.
HEARTBEAT, QUIET_HEARTBEAT = 5, 30

logger = logging.getLogger(__name__)


class Close(IntEnum):
    TRY_AGAIN_LATER = 1013
    SIGNED_OUT = 4001
    TOO_FAST = 4002
    NOT_READING = 4003
    SEND_FAILED = 4004


class PageConnection(AsyncWebsocketConsumer):
    def __init__(self) -> None:
        super().__init__()
        self.fragment_hashes: Sequence[int] = ()  # Of the HTML last sent, to skip unchanged parts.
        self.delta_base: deltas.Base = ()
        self.sent = self.acknowledged = 0
        self.rate_tokens = float(BURST)
        self.last_received_at = self.last_sent_at = time.monotonic()
        self.notice_marker = notice.marker
        self.is_closing = self.is_quiet = False

    async def receive_message(self, message: dict[str, Any]) -> None:
        """Handle a message from the page that is not a ping. It may raise Refused."""
        raise NotImplementedError

    async def send_refusal(self, refusal: Refused) -> None:
        raise NotImplementedError

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self.is_closing:
            return
        if not self.is_within_rate():
            await self.send_refusal(TooFast(1))
            await self.close_once(Close.TOO_FAST)
            return
        try:
            message = protocol.json_object(text_data)
            if is_integer(received := message.get("ping")):
                await self.answer_ping(received, is_quiet=message.get("quiet") is True)
            else:
                await self.receive_message(message)
        except Refused as refusal:
            await self.send_refusal(refusal)

    async def answer_ping(self, received: int, *, is_quiet: bool) -> None:
        self.acknowledged, self.is_quiet = min(received, self.sent), is_quiet
        now = milliseconds(timezone.now())
        await self.send_text(json.dumps({"now": now, "notice": notice.marker}))

    async def send_changed(self, fragments: Sequence[Fragment]) -> None:
        """Send the changed HTML fragments, as a delta if they include the last (largest) one."""
        before, self.fragment_hashes = self.fragment_hashes, [*map(hash, fragments)]
        *small, largest = fragments
        text = "".join([str(fragment) for fragment in small if hash(fragment) not in before])
        if hash(largest) not in before:
            blocks = (text, largest) if isinstance(largest, str) else (text, *largest)
            text, self.delta_base = deltas.encode(blocks, self.delta_base)
        if text:
            await self.send_text(text)

    async def send_text(self, text: str) -> None:
        if self.sent - self.acknowledged > MOST_UNACKNOWLEDGED:
            await self.close_once(Close.NOT_READING)
        if not self.is_closing:
            self.sent, self.last_sent_at = self.sent + 1, time.monotonic()
            try:
                await self.send(text)
            except Exception:  # Later messages are diffs against the lost one, so start afresh.
                logger.exception("Cannot send %s characters to a page", len(text))
                await self.close_once(Close.SEND_FAILED)

    async def close_once(self, code: Close) -> None:
        if not self.is_closing:
            self.is_closing = True
            await self.close(code.value)

    def is_within_rate(self) -> bool:
        """Count one message against a token bucket."""
        now = time.monotonic()
        earned = (now - self.last_received_at) * PER_SECOND * settings.LIMIT_FACTOR
        self.rate_tokens, self.last_received_at = min(self.rate_tokens + earned, BURST) - 1, now
        return self.rate_tokens >= 0


accepted: set[PageConnection] = set()


async def send_heartbeats() -> None:
    """Tell idle pages that their socket is alive. This is cheaper than having each page ping."""
    now, heartbeat = time.monotonic(), json.dumps({"notice": notice.marker})
    for page in list(accepted):
        is_due = now - page.last_sent_at >= (QUIET_HEARTBEAT if page.is_quiet else HEARTBEAT)
        if is_due or page.notice_marker != notice.marker:
            page.notice_marker = notice.marker
            with isolated("Cannot send a heartbeat"):
                await page.send_text(heartbeat)
