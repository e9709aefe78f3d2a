import socket

from twisted.internet import tcp
from twisted.internet.protocol import Protocol
from twisted.internet.testing import MemoryReactor

from khouki_site.operations.daphne_tuning import write_at_once


def test_what_the_kernel_does_not_take_at_once_follows_in_order():
    ours, theirs = socket.socketpair()
    with ours, theirs:
        transport = tcp.Connection(ours, Protocol(), MemoryReactor())
        transport.connected = True
        message = b"".join(b"%d," % number for number in range(300_000))

        write_at_once(transport, message)

        received = theirs.recv(len(message), socket.MSG_DONTWAIT)
        assert len(received) < len(message)
        while len(received) < len(message):
            transport.doWrite()
            received += theirs.recv(len(message), socket.MSG_DONTWAIT)
        assert received == message
