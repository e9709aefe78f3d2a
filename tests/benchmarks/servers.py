"""The servers that are compared, each a real process on loopback."""

import ctypes
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil

from tests.benchmarks import folders
from tests.daemons import PostgreSQL, program
from tests.servers import ROOT, eventually, free_port

PEER = ["boardgame.io@0.50.2", "bgio-postgres@1.0.16", "node-persist@3.1.3"]


class Unavailable(Exception):
    """A program that a part needs is not installed."""


class SyncedPostgreSQL(PostgreSQL):
    syncs = True  # As it is by default, and as the site's SQLite is.


class Server:
    socket_query = ""
    database = None  # A process whose CPU is counted with the server's.

    def __init__(self, port, pid):
        self.port = port
        self.url = f"http://127.0.0.1:{port}"
        self.process = psutil.Process(pid)
        self.started_at = time.monotonic()

    def cpu_ms(self):
        """Of all its threads and workers, in user and kernel mode."""
        return sum(map(_family_cpu_seconds, filter(None, [self.process, self.database]))) * 1000

    def memory_kb(self):
        return self.process.memory_info().rss / 1000


@contextmanager
def site():
    """`manage.py serve` as it comes, on a copy of the data that has been set up so far."""
    with folders.copy_of_data() as data, serving(folders.environment(data), free_port()) as server:
        yield server


def serving(environment, port, *, warm=True, folder=ROOT):
    """Unless `warm`, it is ready once it prints its address, just before it starts to accept."""
    command = [sys.executable, "manage.py", "serve", "--port", str(port)]
    return _running(
        command, port, environment, greeting=None if warm else f":{port}/", folder=folder
    )


@contextmanager
def daemon(kind):
    try:
        for name in ("initdb", "redis-server"):
            program(name)
    except RuntimeError:
        raise Unavailable("This needs PostgreSQL and Redis.") from None
    running = kind()
    try:
        yield running.start()
    finally:
        running.remove()


def relay():
    port = free_port()
    daphne = ["-m", "daphne", "--verbosity", "0", "--bind", "127.0.0.1", "--port", str(port)]
    return _running([sys.executable, *daphne, "tests.benchmarks.relay:application"], port)


@contextmanager
def peer(store):
    """boardgame.io, with its matches in "memory", in "files" or in "postgresql"."""
    variables = {"NODE_PATH": str(_installed_peer()), "NODE_ENV": "production"}
    port, script = free_port(), Path(__file__).with_name("boardgame_io_server.js")
    with ExitStack() as stack:
        if store == "files":
            variables["PEER_FOLDER"] = stack.enter_context(folders.temporary())
        elif store == "postgresql":
            postgresql = stack.enter_context(daemon(SyncedPostgreSQL))
            variables["PEER_POSTGRES"] = postgresql.url
        command = ["node", "--no-deprecation", script, str(port)]
        server = stack.enter_context(_running(command, port, os.environ | variables))
        if store == "postgresql":
            server.database = psutil.Process(postgresql.process.pid)
        yield server


def _installed_peer():
    if not (shutil.which("node") and shutil.which("npm")):
        raise Unavailable("boardgame.io needs Node and npm.")
    folder = ROOT / "var" / "+".join(PEER)
    if not (folder / "installed").exists():
        options = ["--no-save", "--no-package-lock", "--ignore-scripts", "--loglevel=error"]
        subprocess.run(["npm", "install", "--prefix", folder, *options, *PEER], check=True)
        (folder / "installed").touch()
    return folder / "node_modules"


@contextmanager
def _running(command, port, environment=None, greeting=None, folder=ROOT):
    def is_ready():
        return greeting in Path(output.name).read_text() if greeting else _answers(port)

    with tempfile.NamedTemporaryFile() as output, tempfile.NamedTemporaryFile() as log:
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=output, stderr=log)
        try:
            eventually(lambda: process.poll() is not None or is_ready(), 120)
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


def _family_cpu_seconds(process):
    """With its children, running or ended: PostgreSQL starts one for each connection."""
    while True:
        with suppress(psutil.NoSuchProcess, OSError):  # A child has just ended, so count again.
            running = sum(map(_cpu_seconds, [process, *process.children()]))
            times = process.cpu_times()
            return running + times.children_user + times.children_system
        assert process.is_running()


def _cpu_seconds(process):
    """Linux has a clock that counts nanoseconds. Elsewhere, CPU time may come in 10 ms ticks."""
    if sys.platform != "linux":
        times = process.cpu_times()
        return times.user + times.system
    clock = ctypes.c_int()
    if error := ctypes.CDLL(None).clock_getcpuclockid(process.pid, ctypes.byref(clock)):
        raise OSError(error, os.strerror(error))
    return time.clock_gettime(clock.value)
