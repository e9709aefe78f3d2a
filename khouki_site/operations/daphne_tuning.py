"""Spares Daphne's sockets work that they do by default for every message."""

from typing import Any

from autobahn.twisted import websocket
from autobahn.websocket import protocol


def write_at_once(transport: Any, data: bytes) -> None:
    """Only for a transport with an empty buffer. What the kernel does not take is buffered.

    Twisted always buffers, which costs two more system calls and a turn of the event loop.
    """
    written = transport.writeSomeData(data)  # An exception object if the connection is lost.
    transport.write(data[written:] if isinstance(written, int) else data)


def skip_debug_formatting() -> None:
    """Autobahn formats and colours the arguments of its debug messages even when it logs none."""
    for module in (protocol, websocket):
        for name in ("hltype", "hlval", "pformat"):
            setattr(module, name, _unformatted)


def _unformatted(value: object, **style: object) -> object:
    return value
