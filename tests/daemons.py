"""Private daemons for the tests: a temporary folder and a free loopback port for each."""

import os
import re
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

# Debian keeps PostgreSQL's programs, and for ordinary users PgBouncer, off the PATH.
_FOLDERS = [*sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True), "/usr/sbin"]


def program(name):
    path = os.pathsep.join([*map(str, _FOLDERS), os.environ["PATH"]])
    if found := shutil.which(name, path=path):
        return found
    raise RuntimeError(f"{name} is missing. docs/development.md lists what the tests need.")


def free_port():
    """Below the ephemeral range, where any new connection could take it before the server does."""
    while True:
        address = ("127.0.0.1", 20_000 + secrets.randbelow(12_000))
        with suppress(OSError), socket.create_server(address):
            return address[1]


def eventually(check, seconds=20):
    """The first true result of `check`. The limit only ends a hang: it measures nothing."""
    give_up = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < give_up, "It never happened."
        time.sleep(0.05)
    return result


class Daemon:
    user = None
    abrupt_end = signal.SIGKILL

    def __init__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="khouki-daemon-"))
        self.port = free_port()
        self.process = None

    def command(self):
        raise NotImplementedError

    def is_ready(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def start(self):
        """Does nothing if it is running."""
        if self.process is None:
            log = self.folder / "log"
            with log.open("a") as output:
                self.process = subprocess.Popen(
                    self.command(), user=self.user, cwd=self.folder, stdout=output, stderr=output
                )
            eventually(lambda: self.process.poll() is not None or self.is_ready(), 90)
            assert self.process.poll() is None, log.read_text()
        return self

    def crash(self):
        if self.process is not None:
            self.process.send_signal(self.abrupt_end)
            self.process.wait()
            self.process = None

    def remove(self):
        self.crash()
        shutil.rmtree(self.folder)


class PostgreSQL(Daemon):
    user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
    abrupt_end = signal.SIGQUIT  # No checkpoint: the next start recovers from the log.
    syncs = False  # The machine stays up in every test, and so does what it has cached.

    def __init__(self):
        initdb = program("initdb")
        super().__init__()
        self.password = secrets.token_hex(12)
        self._log_read = 0  # Bytes.
        self.url = f"postgres://khouki:{self.password}@127.0.0.1:{self.port}/postgres"
        (self.folder / "password").write_text(self.password)
        if self.user:
            shutil.chown(self.folder, self.user)
            shutil.chown(self.folder / "password", self.user)
        options = "-D data -U khouki --pwfile=password -A md5 -E UTF8 --locale=C.UTF-8 --no-sync"
        subprocess.run(
            [initdb, *options.split()],
            user=self.user,
            cwd=self.folder,
            check=True,
            stdout=subprocess.DEVNULL,
        )

    def command(self):
        return [
            program("postgres"),
            "-D",
            "data",
            *([] if self.syncs else ["-F"]),
            "-h",
            "127.0.0.1",
            "-k",
            "",
            "-p",
            str(self.port),
        ]

    def is_ready(self):
        ask = [program("pg_isready"), "-q", "-h", "127.0.0.1", "-p", str(self.port), "-U", "khouki"]
        return subprocess.run(ask, check=False).returncode == 0

    def new_deadlocks(self):
        """The log's reports of deadlocks since the last call, with the statements in them."""
        with (self.folder / "log").open("rb") as log:
            log.seek(self._log_read)
            text, self._log_read = log.read().decode(errors="replace"), log.tell()
        return re.findall(r"ERROR: +deadlock detected.*\n.*(?:\n\t.*)*", text)

    @contextmanager
    def hanging(self):
        """Its processes stand still, with their connections open."""
        stopped = [psutil.Process(self.process.pid)]
        stopped[0].suspend()  # First, so that it starts no more.
        try:
            for child in stopped[0].children():
                with suppress(psutil.NoSuchProcess):
                    child.suspend()
                    stopped.append(child)
            yield
        finally:
            for process in reversed(stopped):
                with suppress(psutil.NoSuchProcess):
                    process.resume()


class PgBouncer(Daemon):
    """In transaction mode, before one role of a PostgreSQL."""

    user = PostgreSQL.user

    def __init__(self, postgresql, role, password):
        super().__init__()
        (self.folder / "users").write_text(f'"{role}" "{password}"\n')
        (self.folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={postgresql.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\n"
            "unix_socket_dir =\nauth_type = md5\nauth_file = users\npool_mode = transaction\n"
            # Spreads a client's transactions over the server connections, as a busy site does.
            "server_round_robin = 1\n"
        )
        if self.user:
            for path in (self.folder, *self.folder.iterdir()):
                shutil.chown(path, self.user)

    def command(self):
        return [program("pgbouncer"), "pgbouncer.ini"]


class Redis(Daemon):
    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def command(self):
        return [
            program("redis-server"),
            "--bind",
            "127.0.0.1",
            "--port",
            str(self.port),
            "--save",
            "",
        ]
