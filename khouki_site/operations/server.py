"""One Daphne process."""

import asyncio
import gc
import resource
import socket
import sys
from contextlib import suppress

MAX_SOCKET_MESSAGE = 64 * 1024
OPEN_FILES = 65_536


def run(listener: socket.socket) -> None:
    """Serve on this socket until a signal ends the process."""
    # Imported late: Daphne installs its reactor, and the application reads the static files.
    from khouki_site import jobs
    from khouki_site.asgi import application
    from khouki_site.operations.backlog import BoundedServer

    _raise_file_limit()
    _tune_interpreter()
    listener.setblocking(False)
    BoundedServer(
        application,
        endpoints=[f"fd:fileno={listener.detach()}"],
        ready_callable=lambda: asyncio.get_event_loop().call_soon(jobs.start),
        # Pages ping by themselves; this finds the phones that vanished.
        ping_interval=6,
        ping_timeout=6,
        websocket_max_message_size=MAX_SOCKET_MESSAGE,
        websocket_max_frame_size=MAX_SOCKET_MESSAGE,
    ).run()


def _raise_file_limit() -> None:
    """Each socket is a file, and a shell usually allows only 1,024."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
    if 0 <= soft < wanted:
        with suppress(OSError, ValueError):  # macOS has a lower ceiling than it reports.
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _tune_interpreter() -> None:
    # A collection stops every table. What is loaded by now stays, so none need look at it again.
    gc.collect()
    gc.freeze()
    gc.set_threshold(700, 5, 50)  # Young objects in smaller batches, and all of them more rarely.
    # A thread waits this long for the GIL after each query, if another is busy. It was 5 ms.
    sys.setswitchinterval(0.001)


def network_address() -> str:
    """This machine's address as its neighbours see it."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        try:
            # Connecting a datagram socket sends nothing: it only picks the route.
            probe.connect(("192.0.2.1", 9))
        except OSError:
            return socket.gethostname()
        return str(probe.getsockname()[0])
