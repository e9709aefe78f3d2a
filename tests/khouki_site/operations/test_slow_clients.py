"""Clients that send too slowly, send too much or do not read, on a server with no proxy."""

import select
import signal
import socket
import struct
import time
from contextlib import suppress

import psutil
import pytest
from django.templatetags.static import static
from websockets.exceptions import ConnectionClosed

from tests.daemons import eventually
from tests.probes import CSRF, ask

pytestmark = pytest.mark.sqlite

MEGABYTE = 1024 * 1024
# Importing them from bounded_daphne would install its reactor in this process.
MOST_FRAMES, SLOWEST_UPLOAD = 3000, 2000
FORM = (
    f"POST /play/bot/ HTTP/1.1\r\nHost: 127.0.0.1\r\nCookie: csrftoken={CSRF}\r\n"
    f"X-CSRFToken: {CSRF}\r\nContent-Type: application/x-www-form-urlencoded\r\n"
)


@pytest.fixture
def impatient(serve):
    return serve(DJANGO_SETTINGS_MODULE="tests.khouki_site.operations.impatient_site")


@pytest.fixture
def get_a_script():
    return f"GET {static('django_htmx/htmx-2.min.js')} HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n".encode()


def connect(server):
    return socket.create_connection(("127.0.0.1", server.port), timeout=30)


def is_connected(server, client):
    """Asks the system, because a client that does not read cannot tell."""
    connections = psutil.Process(server.process.pid).net_connections()
    return client.getsockname() in [connection.raddr for connection in connections]


def test_a_client_that_pipelines_and_never_reads_is_made_to_wait(server, get_a_script):
    process, sent = psutil.Process(server.process.pid), 0
    before = process.memory_info().rss
    with connect(server) as client, suppress(TimeoutError):
        client.settimeout(3)
        while sent < 100 * MEGABYTE:
            sent += client.send((get_a_script * 1000)[sent % len(get_a_script) :])
            assert process.memory_info().rss - before < 20 * MEGABYTE
    assert sent < 20 * MEGABYTE
    assert process.memory_info().rss - before < 20 * MEGABYTE
    assert ask(server, "/rules/").status == 200


def test_a_client_that_pipelines_and_reads_late_gets_every_answer(server, get_a_script):
    last = get_a_script.replace(b"\r\n\r\n", b"\r\nConnection: close\r\n\r\n")
    with connect(server) as client, client.makefile("rb") as answers:
        client.sendall(get_a_script * 999 + last)
        time.sleep(1)
        assert answers.read().count(b"HTTP/1.1 200 OK\r\n") == 1000


def test_a_client_that_never_reads_is_dropped(impatient, get_a_script):
    with connect(impatient) as client:
        client.sendall(get_a_script * 500)
        eventually(lambda: is_connected(impatient, client))
        eventually(lambda: not is_connected(impatient, client), 30)


def test_a_request_that_trickles_in_is_dropped(impatient):
    starts = (
        "GET /rules/",
        f"{FORM}X-Slow: ",
        f"{FORM}Content-Length: 60000\r\n\r\n",
        f"{FORM}Transfer-Encoding: chunked\r\n\r\nffff\r\n",
    )
    clients = [connect(impatient) for _ in starts]
    for client, start in zip(clients, starts, strict=True):
        client.sendall(start.encode())
    for _ in range(100):
        for dropped in select.select(clients, [], [], 0.2)[0]:
            clients.remove(dropped)
            dropped.close()
        for client in clients:
            with suppress(ConnectionError):
                client.send(b"a")
        if not clients:
            break
    assert clients == []


def test_a_slow_but_steady_upload_and_a_pause_between_requests_are_waited_for(impatient):
    piece = b"a" * SLOWEST_UPLOAD
    with connect(impatient) as client:
        client.sendall(f"{FORM}Content-Length: {6 * len(piece)}\r\n\r\n".encode())
        for _ in range(6):
            time.sleep(0.5)
            client.sendall(piece)
        time.sleep(8)
        client.sendall(b"GET /rules/ HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n\r\n")
        with client.makefile("rb") as file:
            answers = file.read()
    assert answers.startswith(b"HTTP/1.1 302")
    assert b"HTTP/1.1 200" in answers


def test_a_socket_that_is_flooded_with_pings_is_dropped(server):
    lobby = server.socket().connection
    with pytest.raises(ConnectionClosed):  # noqa: PT012
        for number in range(2 * MOST_FRAMES):
            lobby.ping(str(number))
        while True:
            lobby.recv(timeout=10)
    assert "dropping connection" not in server.log


def test_a_request_that_arrives_together_with_its_reset_does_no_harm(server, get_a_script):
    with connect(server) as client:
        client.sendall(get_a_script)
        assert client.recv(12) == b"HTTP/1.1 200"
        server.process.send_signal(signal.SIGSTOP)
        client.sendall(get_a_script)
        client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    server.process.send_signal(signal.SIGCONT)
    time.sleep(2)  # Daphne looks at its finished requests once a second.
    assert ask(server, "/rules/").status == 200
    assert "Traceback" not in server.log
