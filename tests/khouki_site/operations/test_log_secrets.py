"""No log holds what a path or a query gives away. The routes are discovered."""

import logging
import re
import socket
from contextlib import closing
from http.client import HTTPConnection
from types import SimpleNamespace
from urllib.parse import quote

import pytest
from django.urls import get_resolver

from accounts.models import User
from games.friends import links
from games.friends.models import Privacy
from khouki_site.operations.logs import RedactingFormatter
from khouki_site.routing import websocket_urlpatterns
from tests.daemons import eventually
from tests.probes import ask
from tests.routes import every_path

CODE, NAME = "qzjxkwvbnmpf", "zqxjkv"  # All letters, like the words of a route.
TOKEN = links.path_of(Privacy(user=User(pk=7))).split("/")[-2]
NO_SECRET = {"day", "number", "pool_number", "pk", "one", "other", "reference"}  # Nor any `…_id`.
MISTYPED = [
    f"/T/{CODE.upper()}/",
    f"/t/{CODE}).",
    f"/\N{RIGHT-TO-LEFT MARK}t/{CODE}/",
    f"//t//{CODE}",
    f"/t/{CODE}/https://khouki.example/t/{CODE}/",
    f"/R/{CODE.upper()}",
    f"/\N{RIGHT-TO-LEFT MARK}r/{CODE}/،",
    f"/accounts/login/?next=/r/{CODE}/",
    f"/admin/rooms/?q={CODE}",
    f"/Friends/Link/{TOKEN}",
    f"/accounts/login/?next=%2Ft%2F{CODE}%2F",
    f"/report/7/?match={CODE}",
]


def arguments(patterns):
    for pattern in patterns:
        yield from pattern.pattern.converters
        yield from arguments(getattr(pattern, "url_patterns", ()))


@pytest.fixture(scope="module")
def paths():
    """Every page and socket. An argument counts as a secret unless it is known to be none."""
    patterns = [*get_resolver().url_patterns, *websocket_urlpatterns]
    secret = {name for name in set(arguments(patterns)) - NO_SECRET if not name.endswith("_id")}
    values = dict.fromkeys(secret, CODE) | {"name": NAME, "token": TOKEN}
    found = list(every_path(patterns, skip=(), **values))
    assert {f"/ws/t/{CODE}/screen/", f"/friends/link/{TOKEN}/", f"/players/{NAME}/"} <= set(found)
    assert {f"/r/{CODE}/", f"/ws/r/{CODE}/"} <= set(found)
    return found


def leaks(log):
    secrets = (CODE, NAME, TOKEN.partition("-")[2])
    return [line for line in log.lower().splitlines() if any(one in line for one in secrets)]


def logged(message):
    return RedactingFormatter().format(logging.makeLogRecord({"msg": message}))


def test_the_sites_own_log(paths):
    log = "\n".join(logged(f"Internal Server Error: {path}") for path in [*paths, *MISTYPED])

    assert leaks(log) == []
    assert "Error: /t/[code]/players/1/rename/\n" in log
    assert "Error: /ws/r/[code]/\n" in log


def test_a_traceback_keeps_its_file_names():
    line = 'File "/opt/khouki/games/players/views/account.py", line 7, in delete'
    assert logged(line) == line


@pytest.mark.cluster
def test_caddys_logs_while_the_site_is_down(paths, proxy, no_server):
    """Each request fails, so Caddy has an error to report as well."""
    proxy.stand_before(no_server)
    asked = [quote(path, safe="/?=%:)") for path in [*paths, *MISTYPED]]
    for count, path in enumerate(asked, start=1):
        ask(proxy, path, over=HTTPConnection("localhost", proxy.plain_port))
        proxy.ask(path, Referer=f"{proxy.url}/t/{CODE}/")
        eventually(lambda count=count: len(proxy.requests()) == count)

    assert leaks(proxy.logs()) == []
    assert ("/t/[hidden]/results.csv", 502) in proxy.requests()
    assert ("/r/[hidden]/", 502) in proxy.requests()
    assert ("/ws/r/[hidden]/", 502) in proxy.requests()
    secret = rf"{CODE}|{TOKEN}|(?<=/players/)[^/]+"
    routes = [path for path, _ in proxy.requests()[: len(paths)]]
    assert routes == [re.sub(secret, "[hidden]", path) for path in paths]


@pytest.mark.cluster
def test_caddys_logs_when_an_answer_is_cut_short(proxy):
    with socket.create_server(("127.0.0.1", 0)) as site, closing(proxy.connection()) as https:
        proxy.stand_before(SimpleNamespace(port=site.getsockname()[1]))
        https.request("GET", f"/r/{CODE}/", headers={"Referer": f"{proxy.url}/t/{CODE}/"})
        with site.accept()[0] as answer:
            answer.recv(4096)
            answer.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 100\r\n\r\nHalf")
        eventually(lambda: "incomplete response" in proxy.logs())

    assert leaks(proxy.logs()) == []
