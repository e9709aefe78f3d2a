"""Limits each client's use of Daphne's memory and time. Importing it installs Twisted's reactor."""

import asyncio
import time
from contextlib import suppress
from typing import Any

from autobahn.exception import Disconnected
from daphne.server import Server
from daphne.ws_protocol import WebSocketProtocol
from django.conf import settings
from twisted.internet.base import DelayedCall
from twisted.web.http import HTTPChannel

from games.live.connection import Close
from khouki_site.common.admission import largest_body
from khouki_site.common.refusals import Busy

MOST_UNSENT = 1024 * 1024  # Bytes that may queue for a slow WebSocket client before it is cut off.
MOST_UNREAD = 200  # The most incoming messages to queue while a WebSocket's consumer is busy.
MOST_FRAMES, FRAME_SECONDS = 3000, 30  # WebSocket frame rate limit, including pings and fragments.
HTTP_BUFFER = 64 * 1024  # Bytes buffered in either direction before backpressure applies.
# A request must arrive within ARRIVES_WITHIN seconds, plus one second per SLOWEST_UPLOAD bytes.
ARRIVES_WITHIN, SLOWEST_UPLOAD = 30, 2000
READS_WITHIN = 60  # Seconds to wait for a client to read its response before disconnecting it.
# These are limited because Python parses header parameters and cookie escapes in quadratic time.
LONGEST_CONTENT_TYPE, MOST_ESCAPES = 256, 100


class BoundedChannel(HTTPChannel):
    """An HTTP connection that limits a request's size and upload time, which Twisted does not."""

    _body_size = 0
    _deadline: DelayedCall | None = None
    _path: Any  # The request's path as bytes. Twisted annotates it with a different type.
    transport: Any

    def dataReceived(self, data: bytes) -> None:
        # Use our own deadline, because Twisted's timeout resets on every byte received.
        if self._deadline:
            self._deadline.delay(len(data) / SLOWEST_UPLOAD)
        elif not self._handlingRequest:
            self._drop_in(ARRIVES_WITHIN + len(data) / SLOWEST_UPLOAD)
        super().dataReceived(data)  # type: ignore[no-untyped-call]

    def headerReceived(self, line: bytes) -> bool:
        if not super().headerReceived(line):  # type: ignore[no-untyped-call]
            return False
        content_type = b"".join(self.requests[-1].requestHeaders.getRawHeaders(b"Content-Type", []))
        if len(content_type) > LONGEST_CONTENT_TYPE or line.count(b"\\") > MOST_ESCAPES:
            self._respondToBadRequestAndDisconnect()  # type: ignore[no-untyped-call]
            return False
        return True

    def allHeadersReceived(self) -> None:
        self._body_size = 0
        # Stop Twisted from parsing the form, since Django parses it anyway.
        self.requests[-1]._parsePOSTFormSubmission = False
        is_too_large = self._is_too_large(self.length or 0)
        if is_too_large:
            self.length = 0  # Skip the body. The application rejects the request by its headers.
        super().allHeadersReceived()  # type: ignore[no-untyped-call]
        if is_too_large:
            self.persistent = False

    def allContentReceived(self) -> None:
        self._cancel_deadline()
        super().allContentReceived()  # type: ignore[no-untyped-call]

    def rawDataReceived(self, data: bytes) -> None:
        self._body_size += len(data)
        # A chunked body has no Content-Length, so count the bytes received. Halve the count, as it
        # includes chunk headers and perhaps the start of the next request.
        if self.length is None and self._is_too_large(self._body_size // 2):
            self._respondToBadRequestAndDisconnect()  # type: ignore[no-untyped-call]
        else:
            super().rawDataReceived(data)
        # Pause, or Twisted would buffer pipelined requests from a client that reads no responses.
        if self._handlingRequest and sum(map(len, self._dataBuffer)) > HTTP_BUFFER:
            self.transport.pauseProducing()

    def loseConnection(self) -> None:
        self._drop_in(READS_WITHIN)  # A graceful close would wait forever for a stalled client.
        super().loseConnection()  # type: ignore[no-untyped-call]

    def connectionLost(self, reason: Any = None) -> None:
        self._cancel_deadline()
        super().connectionLost(reason)  # type: ignore[no-untyped-call]

    def _drop_in(self, seconds: float) -> None:
        self._cancel_deadline()
        drop = self.transport.abortConnection
        self._deadline = self.callLater(seconds, drop)  # type: ignore[no-untyped-call]

    def _cancel_deadline(self) -> None:
        if self._deadline and self._deadline.active():
            self._deadline.cancel()
        self._deadline = None

    def _is_too_large(self, size: int) -> bool:
        if size <= settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            return False
        return size > largest_body(self._path.partition(b"?")[0].decode("latin-1"))


class BoundedSocket(WebSocketProtocol):  # type: ignore[misc]
    _frames, _counting_until = 0, 0.0

    def onFrameBegin(self) -> None:
        if (now := time.monotonic()) > self._counting_until:
            self._frames, self._counting_until = 0, now + FRAME_SECONDS
        self._frames += 1
        super().onFrameBegin()
        if self._frames > MOST_FRAMES * settings.LIMIT_FACTOR:
            self._drop()

    def onMessage(self, payload: bytes, isBinary: bool) -> None:
        if self.application_queue.qsize() < MOST_UNREAD:
            super().onMessage(payload, isBinary)

    def sendData(self, data: bytes, sync: bool = False, chopsize: int | None = None) -> None:
        super().sendData(data, sync, chopsize)
        if _unsent(self.transport) > MOST_UNSENT:
            self._drop()

    def handle_reply(self, message: dict[str, Any]) -> None:
        if self.state == self.STATE_CONNECTING and message.get("code") == Close.TRY_AGAIN_LATER:
            self.failHandshake("Busy", 503, [("Retry-After", str(Busy().retry_after))])
        else:
            super().handle_reply(message)

    def _drop(self) -> None:
        self.wasClean = True  # Suppresses Autobahn's warning, so clients cannot flood the log.
        self.dropConnection(abort=True)


class BoundedServer(Server):  # type: ignore[misc]
    def listen_success(self, port: Any) -> None:
        """Install our protocol classes, after Daphne builds its factories but before any client."""
        self.http_factory.protocol = BoundedChannel
        self.ws_factory.protocol = BoundedSocket

    async def handle_reply(self, protocol: Any, message: dict[str, Any]) -> None:
        if message["type"].startswith("http."):
            await _wait_for_reader(protocol)
        with suppress(Disconnected):
            await super().handle_reply(protocol, message)


async def _wait_for_reader(request: Any) -> None:
    give_up = time.monotonic() + READS_WITHIN
    while request.channel and _unsent(request.transport) > HTTP_BUFFER:
        if time.monotonic() > give_up:
            request.transport.abortConnection()
        await asyncio.sleep(0.05)


def _unsent(transport: Any) -> int:
    """Return the size of the transport's write buffer, for which Twisted has no public API."""
    return int(len(transport.dataBuffer) + transport._tempDataLen)
