"""Limits each WebSocket's send buffer. Importing this installs Daphne's reactor."""

from typing import Any

from daphne.server import Server

MOST_UNSENT = 1024 * 1024  # Bytes: a few hundred table updates.


class BoundedServer(Server):  # type: ignore[misc]
    """Disconnects a client that stops reading, for which Daphne would buffer without limit."""

    async def handle_reply(self, protocol: Any, message: dict[str, Any]) -> None:
        await super().handle_reply(protocol, message)
        wire = protocol.transport if message["type"] == "websocket.send" else None
        # Twisted has no public measure of its write buffer.
        if wire and len(wire.dataBuffer) + wire._tempDataLen > MOST_UNSENT:
            wire.abortConnection()
