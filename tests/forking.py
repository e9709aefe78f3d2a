"""Starts servers quickly, by forking a process that has already imported the site.

Each test still gets a `serve` process of its own, with empty caches. It skips the start-up checks
and the migration, so tests of those start a server in the ordinary way.
"""

import atexit
import json
import os
import secrets
import signal
import subprocess
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parent.parent


class Forked:
    """Like a Popen, for a process that is not this one's child."""

    def __init__(self, arguments, environment, log_file):
        # pytest names the current test in the environment, which must not count as a new one.
        settings = frozenset((environment | {"PYTEST_CURRENT_TEST": ""}).items())
        parent = _parent_for(settings)
        print(json.dumps([arguments, str(log_file)]), file=parent.stdin, flush=True)
        self.pid = int(parent.stdout.readline())
        self._process = psutil.Process(self.pid)

    def poll(self):
        return None if self._process.is_running() else 1

    def send_signal(self, number):
        with suppress(psutil.NoSuchProcess):
            self._process.send_signal(number)

    def kill(self):
        self.send_signal(signal.SIGKILL)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def wait(self):
        self._process.wait(60)


@cache  # There are only as many as the tests have different settings.
def _parent_for(environment):
    parent = subprocess.Popen(
        [sys.executable, "-m", __name__],
        cwd=ROOT,
        env=dict(environment),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )
    atexit.register(parent.stdin.close)
    return parent


def _preload():
    import django

    django.setup()
    import autobahn.twisted.websocket  # noqa: F401
    import twisted.web.server  # noqa: F401
    from django.template.loader import get_template
    from django.urls import reverse

    from khouki_site import jobs, routing  # noqa: F401
    from khouki_site.management.commands import serve

    reverse("home")
    for file in (ROOT / "templates").rglob("*.html"):
        get_template(str(file.relative_to(ROOT / "templates")))
    serve.Command.prepare = lambda command: None
    assert "twisted.internet.reactor" not in sys.modules, "Forks would share its event loop."


def _serve(arguments, log_file):
    from games.live.visits import visits
    from khouki_site.cli import main

    log = os.open(log_file, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
    os.dup2(log, 1)
    os.dup2(log, 2)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    visits.worker, sys.argv = secrets.token_hex(8), ["manage.py", *arguments]
    main()


if __name__ == "__main__":
    _preload()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # So that ended servers leave no zombies.
    for line in sys.stdin:
        if (pid := os.fork()) == 0:
            _serve(*json.loads(line))
            break
        print(pid, flush=True)
