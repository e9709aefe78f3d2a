"""One Daphne process."""

import asyncio
import socket

MAX_SOCKET_MESSAGE = 64 * 1024


def run(listener: socket.socket) -> None:
    """Serve on this socket until a signal ends the process."""
    # Imported late: Daphne installs its reactor, and the application reads the static files.
    from daphne.server import Server

    from games.live import background
    from khouki_site.asgi import application

    listener.setblocking(False)
    Server(
        application,
        endpoints=[f"fd:fileno={listener.detach()}"],
        ready_callable=lambda: asyncio.get_event_loop().call_soon(background.start),
        # Pages ping by themselves; this finds the phones that vanished.
        ping_interval=6,
        ping_timeout=6,
        websocket_max_message_size=MAX_SOCKET_MESSAGE,
        websocket_max_frame_size=MAX_SOCKET_MESSAGE,
    ).run()


def network_address() -> str:
    """This machine's address as its neighbours see it."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        try:
            # Connecting a datagram socket sends nothing: it only picks the route.
            probe.connect(("192.0.2.1", 9))
        except OSError:
            return socket.gethostname()
        return str(probe.getsockname()[0])
