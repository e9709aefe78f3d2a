"""A real `manage.py serve` on loopback, and clients for it."""

import json
import os
import re
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote
from urllib.request import urlopen

import psutil
from django.conf import settings
from django.db import connection
from django.test import Client
from websockets.sync.client import connect

from tests.daemons import eventually, free_port
from tests.deltas import Decoder
from tests.forking import Forked

ROOT = Path(__file__).resolve().parent.parent


def answers(url):
    try:
        with urlopen(url, timeout=5) as response:
            return response.status == 200
    except OSError:
        return False


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def database_url():
    db = connection.settings_dict
    if connection.vendor == "sqlite":
        return f"sqlite:///{db['NAME']}"
    host = quote(db["HOST"], safe="")
    return f"postgres://{db['USER']}:{db['PASSWORD']}@{host}:{db['PORT']}/{db['NAME']}"


def session_of(user):
    client = Client()
    client.force_login(user)
    return client.cookies[settings.SESSION_COOKIE_NAME].value


def cookies_of(user=None, *, session=None, language="en", zone=""):
    session = session or (session_of(user) if user else "")
    return f"django_language={language}; sessionid={session}; zone={zone}"


class Server:
    program, folder = [sys.executable, "manage.py"], ROOT
    is_forked = False

    def __init__(self, log_file, *arguments, **environment):
        self.arguments = arguments
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log_file = log_file
        self.environment = {
            **os.environ,
            "DJANGO_SETTINGS_MODULE": "tests.served_settings",
            "DJANGO_ALLOW_ASYNC_UNSAFE": "",
            "DATABASE_URL": database_url(),
            "KHOUKI_BOT_PAUSE": "0.05",
            "KHOUKI_BACKUP_DAYS": "0",
            **environment,
        }

    def start(self):
        arguments = ["serve", "--port", str(self.port), *self.arguments]
        with self.log_file.open("a") as log:
            if self.is_forked and self.folder == ROOT:
                self.process = Forked(arguments, self.environment, self.log_file)
            else:
                command, options = [*self.program, *arguments], {"stdout": log, "stderr": log}
                self.process = subprocess.Popen(
                    command, cwd=self.folder, env=self.environment, **options
                )
        eventually(lambda: self.process.poll() is not None or answers(f"{self.url}/healthz"), 90)
        assert self.process.poll() is None, self.log
        return self

    def kill(self):
        workers = self.workers()
        self.process.kill()
        self.process.wait()
        eventually(lambda: not any(map(is_running, workers)))

    def workers(self):
        """The processes of `--workers N`."""
        found = []
        if self.process.poll() is None:
            for child in psutil.Process(self.process.pid).children():
                with suppress(psutil.NoSuchProcess):
                    if "--multiprocessing-fork" in child.cmdline():
                        found.append(child)
        return found

    @property
    def log(self):
        return self.log_file.read_text()

    def socket(
        self, subject=None, user=None, *, origin=None, path=None, most_bytes=None, **cookies
    ):
        """The socket of a match's page, of a tournament's, or of the lobby."""
        path = path or (subject.get_absolute_url() if subject else "/lobby/")
        return Socket(
            connect(
                f"ws://127.0.0.1:{self.port}/ws{path}",
                origin=origin or self.url,
                additional_headers={"Cookie": cookies_of(user, **cookies)},
                proxy=None,
                max_queue=None,
                max_size=most_bytes,
            )
        )


class Socket:
    def __init__(self, connection):
        self.connection, self._decode = connection.__enter__(), Decoder()
        self.heard = []  # With the deltas decoded.

    def send(self, message):
        self.connection.send(message if isinstance(message, str | bytes) else json.dumps(message))

    def until(self, pattern, seconds=20):
        """The next message in which the pattern is found."""
        give_up = time.monotonic() + seconds
        while True:
            message = self.connection.recv(timeout=give_up - time.monotonic())
            self.heard.append(self._decode.page_text(message))
            if re.search(pattern, self.heard[-1]):
                return self.heard[-1]

    def table_at(self, move):
        return self.until(f'data-move="{move}"')

    def close(self):
        self.connection.close()
