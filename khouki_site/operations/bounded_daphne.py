"""Limits on what Daphne buffers for one client. Importing this installs Daphne's reactor."""

import asyncio
from typing import Any

from daphne.server import Server
from daphne.ws_protocol import WebSocketProtocol
from django.conf import settings
from twisted.web.http import HTTPChannel

from khouki_site.common.admission import largest_body
from khouki_site.common.refusals import Busy
from khouki_site.operations import daphne_tuning

MOST_UNSENT = 1024 * 1024  # Bytes: a few hundred table updates.
MOST_UNREAD = 200  # Messages that wait while a socket's consumer is busy.
TRY_AGAIN_LATER = 1013  # The WebSocket close code.


class BoundedChannel(HTTPChannel):
    """Twisted would read a body of any size before the application could refuse it."""

    _body_size = 0
    _path: Any  # From the request line, as bytes. Twisted declares another type.

    def allHeadersReceived(self) -> None:
        self._body_size = 0
        self.requests[-1]._parsePOSTFormSubmission = False  # Django parses the form.
        is_too_large = self._is_too_large(self.length or 0)
        if is_too_large:
            self.length = 0  # The application gets the headers alone, and refuses them.
        super().allHeadersReceived()  # type: ignore[no-untyped-call]
        if is_too_large:
            self.persistent = False

    def rawDataReceived(self, data: bytes) -> None:
        self._body_size += len(data)
        # A chunked body declares no length. Chunk headers and the next request get some room.
        if self.length is None and self._is_too_large(self._body_size // 2):
            self._respondToBadRequestAndDisconnect()  # type: ignore[no-untyped-call]
        else:
            super().rawDataReceived(data)

    def _is_too_large(self, size: int) -> bool:
        if size <= settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            return False
        return size > largest_body(self._path.partition(b"?")[0].decode("latin-1"))


class BoundedSocket(WebSocketProtocol):  # type: ignore[misc]
    def onOpen(self) -> None:
        super().onOpen()
        # Autobahn would keep its copies of the handshake, about 3 kB, until the socket closes.
        self.http_headers.clear()
        self.http_request_data = self.http_response_data = b""

    def onMessage(self, payload: bytes, isBinary: bool) -> None:
        if self.application_queue.qsize() < MOST_UNREAD:
            super().onMessage(payload, isBinary)

    def sendData(self, data: bytes, sync: bool = False, chopsize: int | None = None) -> None:
        if self.transport.connected and not _unsent(self.transport):
            daphne_tuning.write_at_once(self.transport, data)
        else:
            super().sendData(data, sync, chopsize)

    def handle_reply(self, message: dict[str, Any]) -> None:
        if self.state == self.STATE_CONNECTING and message.get("code") == TRY_AGAIN_LATER:
            self.failHandshake("Busy", 503, [("Retry-After", str(Busy().retry_after))])
            return
        super().handle_reply(message)
        if self.transport and _unsent(self.transport) > MOST_UNSENT:
            self.transport.abortConnection()


class BoundedServer(Server):  # type: ignore[misc]
    def listen_success(self, port: Any) -> None:
        """Daphne has made its factories by now, and has accepted no connection yet."""
        self.http_factory.protocol = BoundedChannel
        self.ws_factory.protocol = BoundedSocket
        daphne_tuning.skip_debug_formatting()

    async def handle_reply(self, protocol: Any, message: dict[str, Any]) -> None:
        await super().handle_reply(protocol, message)
        # A download goes no faster than its client reads.
        while (
            message.get("more_body")
            and protocol.channel
            and _unsent(protocol.transport) > MOST_UNSENT
        ):
            await asyncio.sleep(0.1)


def _unsent(transport: Any) -> int:
    """Twisted has no public measure of its write buffer."""
    return int(len(transport.dataBuffer) + transport._tempDataLen)
