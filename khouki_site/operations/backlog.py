"""A limit on what may wait for one socket. Importing this installs Daphne's reactor."""

from typing import Any

from daphne.server import Server

MOST_UNSENT = 1024 * 1024  # Bytes: some hundreds of tables.


class BoundedServer(Server):  # type: ignore[misc]
    """Daphne keeps all that a socket has not taken, and a client can lie about what it has read."""

    async def handle_reply(self, protocol: Any, message: dict[str, Any]) -> None:
        await super().handle_reply(protocol, message)
        wire = protocol.transport if message["type"] == "websocket.send" else None
        # Twisted has no public measure of its write buffer.
        if wire and len(wire.dataBuffer) + wire._tempDataLen > MOST_UNSENT:
            wire.abortConnection()
