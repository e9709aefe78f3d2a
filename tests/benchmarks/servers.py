"""The two servers that are compared, each a real Daphne process on loopback."""

import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psutil

from tests.benchmarks import folders
from tests.servers import ROOT, eventually, free_port


class Server:
    def __init__(self, port, pid):
        self.port = port
        self.url = f"http://127.0.0.1:{port}"
        self._process = psutil.Process(pid)

    def cpu_ms(self):
        """Of all its threads, in user and kernel mode."""
        times = self._process.cpu_times()
        return (times.user + times.system) * 1000

    def memory_kb(self):
        return self._process.memory_info().rss / 1000


@contextmanager
def site():
    """`manage.py serve` as it comes, on a copy of the data that has been set up so far."""
    port = free_port()
    with (
        folders.copy_of_data() as data,
        _running(["manage.py", "serve", "--port", str(port)], port, data) as server,
    ):
        yield server


@contextmanager
def relay():
    port = free_port()
    daphne = ["-m", "daphne", "--verbosity", "0", "--bind", "127.0.0.1", "--port", str(port)]
    with _running([*daphne, "tests.benchmarks.relay:application"], port) as server:
        yield server


@contextmanager
def _running(arguments, port, data=None):
    with tempfile.NamedTemporaryFile() as log:
        process = subprocess.Popen(
            [sys.executable, *arguments],
            cwd=ROOT,
            env=folders.environment(data) if data else None,
            stdout=subprocess.DEVNULL,
            stderr=log,
        )
        try:
            eventually(lambda: process.poll() is not None or _answers(port), 120)
            if process.poll() is None:
                yield Server(port, process.pid)
        finally:
            process.kill()
            process.wait()
            if complaints := Path(log.name).read_text():
                raise RuntimeError(f"The server complained:\n{complaints[:4000]}")


def _answers(port):
    """Any answer will do: the relay serves no page."""
    try:
        with socket.create_connection(("127.0.0.1", port), timeout=60) as connection:
            connection.sendall(b"GET /rules/ HTTP/1.0\r\nHost: 127.0.0.1\r\n\r\n")
            return bool(connection.recv(1))
    except OSError:
        return False
