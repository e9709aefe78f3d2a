"""Limits on the memory and the time that one client can take from Daphne.

Importing this installs Daphne's reactor.
"""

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

MOST_UNSENT = 1024 * 1024  # Bytes on a socket: a few hundred table updates.
MOST_UNREAD = 200  # Messages that wait while a socket's consumer is busy.
MOST_FRAMES, FRAME_SECONDS = 3000, 30  # Pings and fragments too, which no consumer sees.
HTTP_BUFFER = 64 * 1024  # Bytes that wait in either direction before the other side must wait.
# A request must arrive within this many seconds, and one more for each SLOWEST_UPLOAD bytes.
ARRIVES_WITHIN, SLOWEST_UPLOAD = 30, 2000
READS_WITHIN = 60  # Seconds for which an answer waits for a client that does not read.
# Python parses a header's parameters, and a cookie's escapes, in quadratic time.
LONGEST_CONTENT_TYPE, MOST_ESCAPES = 256, 100


class BoundedChannel(HTTPChannel):
    """Twisted would read a body of any size, at any pace, before the application saw it."""

    _body_size = 0
    _deadline: DelayedCall | None = None
    _path: Any  # From the request line, as bytes. Twisted declares another type.
    transport: Any

    def dataReceived(self, data: bytes) -> None:
        # Twisted's own timeout starts again at every byte.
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
        self.requests[-1]._parsePOSTFormSubmission = False  # Django parses the form.
        is_too_large = self._is_too_large(self.length or 0)
        if is_too_large:
            self.length = 0  # The application gets the headers alone, and refuses them.
        super().allHeadersReceived()  # type: ignore[no-untyped-call]
        if is_too_large:
            self.persistent = False

    def allContentReceived(self) -> None:
        self._cancel_deadline()
        super().allContentReceived()  # type: ignore[no-untyped-call]

    def rawDataReceived(self, data: bytes) -> None:
        self._body_size += len(data)
        # A chunked body declares no length. Chunk headers and the next request get some room.
        if self.length is None and self._is_too_large(self._body_size // 2):
            self._respondToBadRequestAndDisconnect()  # type: ignore[no-untyped-call]
        else:
            super().rawDataReceived(data)
        # Twisted goes on reading pipelined requests while its client is not reading the answers.
        if self._handlingRequest and sum(map(len, self._dataBuffer)) > HTTP_BUFFER:
            self.transport.pauseProducing()

    def loseConnection(self) -> None:
        self._drop_in(READS_WITHIN)  # Closing waits until the client has read everything.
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
        self.wasClean = True  # Otherwise Autobahn logs a warning, as often as a client likes.
        self.dropConnection(abort=True)


class BoundedServer(Server):  # type: ignore[misc]
    def listen_success(self, port: Any) -> None:
        """Daphne has made its factories by now, and has accepted no connection yet."""
        self.http_factory.protocol = BoundedChannel
        self.ws_factory.protocol = BoundedSocket

    async def handle_reply(self, protocol: Any, message: dict[str, Any]) -> None:
        if message["type"].startswith("http."):
            await _wait_for_reader(protocol)
        with suppress(Disconnected):  # Sending on a socket that is closing is not an error.
            await super().handle_reply(protocol, message)


async def _wait_for_reader(request: Any) -> None:
    """Answers go no faster than their client reads, whether in one download or pipelined."""
    give_up = time.monotonic() + READS_WITHIN
    while request.channel and _unsent(request.transport) > HTTP_BUFFER:
        if time.monotonic() > give_up:
            request.transport.abortConnection()
        await asyncio.sleep(0.05)


def _unsent(transport: Any) -> int:
    """Twisted has no public measure of its write buffer."""
    return int(len(transport.dataBuffer) + transport._tempDataLen)
