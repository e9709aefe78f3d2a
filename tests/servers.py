"""A real `manage.py serve` on loopback, and clients for it."""

import json
import os
import re
import subprocess
import sys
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


class Server:
    program, folder = [sys.executable, "manage.py"], ROOT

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
        with self.log_file.open("a") as log:
            self.process = subprocess.Popen(
                [*self.program, "serve", "--port", str(self.port), *self.arguments],
                cwd=self.folder,
                env=self.environment,
                stdout=log,
                stderr=log,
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

    def socket(self, match=None, user=None, *, origin=None, session=None, language="en", query=""):
        """The socket of a match's page, or of the lobby."""
        session = session or (user and session_of(user))
        cookies = f"django_language={language}" + (f"; sessionid={session}" if session else "")
        path = f"/ws/m/{match.code}/" if match else "/ws/lobby/"
        address = f"ws://127.0.0.1:{self.port}{path}{query}"
        headers = {"Cookie": cookies}
        return Socket(
            connect(
                address,
                origin=origin or self.url,
                additional_headers=headers,
                proxy=None,
                max_queue=None,
            )
        )


class Socket:
    def __init__(self, connection):
        self.connection = connection.__enter__()
        self.heard = []

    def send(self, message):
        self.connection.send(message if isinstance(message, str | bytes) else json.dumps(message))

    def until(self, pattern):
        """The next message in which the pattern is found."""
        while True:
            self.heard.append(self.connection.recv(timeout=20))
            if re.search(pattern, self.heard[-1]):
                return self.heard[-1]

    def table_at(self, move):
        return self.until(f'data-move="{move}"')

    def close(self):
        self.connection.close()
