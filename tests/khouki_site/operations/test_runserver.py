"""`manage.py runserver` on a copy of the source, with no data folder yet."""

import os
import re
import shutil
import signal
import subprocess
import sys

import pytest

from tests.daemons import eventually
from tests.probes import ask
from tests.servers import ROOT, Server, answers

pytestmark = [pytest.mark.server, pytest.mark.sqlite]


@pytest.fixture(params=["false", "true"], ids=["plain", "debug"])
def site(request, tmp_path):
    for name in ("accounts", "games", "khouki_site", "static", "templates"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "manage.py", tmp_path)
    site = Server(tmp_path / "log")
    site.folder = tmp_path
    ours = ("KHOUKI_", "DJANGO_", "DATABASE_URL")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    with site.log_file.open("w") as log:
        process = subprocess.Popen(
            [sys.executable, "manage.py", "runserver", str(site.port)],
            cwd=tmp_path,
            env=environment | {"KHOUKI_BOT_PAUSE": "0.05", "KHOUKI_DEBUG": request.param},
            stdout=log,
            stderr=log,
            start_new_session=True,  # The reloader has a child, and the two are killed together.
        )
    try:
        eventually(lambda: answers(f"{site.url}/healthz"), 90)
        yield site
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
    assert "Traceback" not in site.log, site.log


def test_it_serves_files_and_sockets_moves_bots_and_shows_edits(site):
    def styles():
        return ask(site, re.search(r'/static/css/base[^"]*', ask(site, "/").text)[0]).text

    started = ask(site, "/play/bot/", {})
    session = re.search(r"sessionid=(\w+)", str(started.headers))[1]
    socket = site.socket(path=started.headers["Location"], session=session)
    table = socket.until('data-action="exchange"')
    number = int(re.search(r'data-move="(\d+)"', table)[1])
    socket.send({"number": number, "move": {"exchange": re.findall(r'data-card="(\w+)"', table)}})
    socket.table_at(number + 2)
    socket.close()
    assert "--small" in styles()

    with (site.folder / "static/css/base.css").open("a") as file:
        file.write("/* A new style */")
    edited = site.folder / "templates/table/parts.html"  # Its HTML is cached after rendering.
    edited.write_text(edited.read_text().replace('data-action="exchange"', 'data-action="edited"'))

    def shows_both():
        page = answers(site.url) and ask(site, started.headers["Location"], session=session).text
        return page and 'data-action="edited"' in page and "A new style" in styles()

    eventually(lambda: not_during_a_restart(shows_both), 90)


def not_during_a_restart(check):
    try:
        return check()
    except OSError:
        return False
