"""Configures and runs a single Daphne server process."""

import asyncio
import resource
import socket
import sys
from contextlib import suppress
from typing import Any

MAX_SOCKET_MESSAGE = 64 * 1024
OPEN_FILES = 65_536
LIMITS = {
    # Pings detect clients that vanished without closing their connection.
    "ping_interval": 15,
    "ping_timeout": 6,
    "websocket_handshake_timeout": 15,  # Longer than a handshake may wait for a lane's thread.
    "application_close_timeout": 20,
    "websocket_max_message_size": MAX_SOCKET_MESSAGE,
    "websocket_max_frame_size": MAX_SOCKET_MESSAGE,
}


def run(listener: socket.socket) -> None:
    # Imported late, because the import reads the static files, which must be collected first.
    from khouki_site.asgi import application
    from khouki_site.operations import garbage

    raise_file_limit()
    garbage.tune()
    # After each query a thread may wait this long for the GIL, so cut it from the default 5 ms.
    sys.setswitchinterval(0.001)
    listener.setblocking(False)
    daphne(application=application, endpoints=[f"fd:fileno={listener.detach()}"]).run()


def daphne(**options: Any) -> Any:
    # Imported late, because importing Daphne installs Twisted's reactor.
    from khouki_site import jobs
    from khouki_site.operations.bounded_daphne import BoundedServer

    return BoundedServer(
        ready_callable=lambda: asyncio.get_event_loop().call_soon(jobs.start), **options | LIMITS
    )


def raise_file_limit() -> None:
    """Raise the open file limit, since each socket counts and the default is usually 1,024."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
    if 0 <= soft < wanted:
        with suppress(OSError, ValueError):  # macOS allows fewer open files than it reports.
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def network_address() -> str:
    """Return this machine's IP address on the local network, or failing that its host name."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        try:
            # Connecting a datagram socket sends nothing: it only picks the route.
            probe.connect(("192.0.2.1", 9))
        except OSError:
            return socket.gethostname()
        return str(probe.getsockname()[0])
