"""The shipped Caddy files, with HTTPS, in front of two workers."""

import asyncio
import re
from contextlib import closing, suppress
from http.client import HTTPConnection

import psutil
import pytest
from twisted.web.http import _REQUEST_TIMEOUT
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus

from accounts.visitors import NEW_GUESTS
from games.models import Worker
from khouki_site.common.admission import largest_body
from tests.crowd import Crowd, logged
from tests.daemons import eventually
from tests.matches import PASSWORD, dealt, people, person
from tests.probes import TOKEN, ask
from tests.proxy import LONGEST_NAME, Caddy
from tests.records import longest_record, upload
from tests.servers import ROOT

pytestmark = pytest.mark.cluster


@pytest.fixture
def caddy(proxy, serve):
    server = serve("--workers", "2", KHOUKI_PUBLIC_URL=proxy.url, KHOUKI_METRICS_TOKEN=TOKEN)
    eventually(lambda: Worker.objects.count() == 2, 60)
    return proxy.stand_before(server)


def test_a_match_is_played_over_secure_websockets_with_players_on_both_workers(caddy):
    match = dealt(*people(2), bots=1)
    page = caddy.ask(match.get_absolute_url())
    assert "wss://localhost" in page.headers["Content-Security-Policy"]
    stylesheet = caddy.ask(re.search(r'href="(/static/[^"]+\.css)"', page.text)[1])
    assert "immutable" in stylesheet.headers["Cache-Control"]

    with Crowd.at(caddy.url, [match], up_to=0, ssl=caddy.trust) as crowd:
        # A worker that is paused accepts nobody, so each player lands on the other one.
        for player, paused in zip(crowd.players, caddy.server.workers(), strict=True):
            crowd.until(lambda: all(player.table for player in crowd.players))
            before = player.connections
            paused.suspend()
            try:
                crowd.drop([player])
                crowd.until(lambda player=player, before=before: player.connections > before)
            finally:
                paused.resume()
        crowd.until(lambda: len(set(match.presences.values_list("worker"))) == 2)
        crowd.finish()

    for player in crowd.players:
        assert player.shown == set(logged(match))
    assert ("/m/[hidden]/", 200) in caddy.requests()
    assert match.code not in caddy.logs()


def test_cookies_origins_addresses_and_sizes_are_right_behind_the_proxy(caddy):
    plain = ask(caddy, "/rules/", over=HTTPConnection("localhost", caddy.plain_port))
    assert (plain.status, plain.headers["Location"]) == (301, f"{caddy.url}/rules/")

    right = {"username": person().username, "password": PASSWORD}
    assert caddy.ask("/accounts/login/", right, Origin="https://other.example").status == 403
    signed_in = caddy.ask("/accounts/login/", right)
    cookies = signed_in.headers.get_all("Set-Cookie")
    assert any(cookie.startswith("sessionid=") for cookie in cookies)
    assert all("; Secure" in cookie for cookie in cookies)
    assert "max-age=31536000" in signed_in.headers["Strict-Transport-Security"]

    lobby = f"wss://localhost:{caddy.port}/ws/lobby/"

    async def open_from_another_site():
        await connect(lobby, origin="https://other.example", ssl=caddy.trust, proxy=None)

    with pytest.raises(InvalidStatus, match="403"):
        asyncio.run(open_from_another_site())

    for _ in range(NEW_GUESTS.count):
        NEW_GUESTS.hit("127.0.0.2")
    assert (
        caddy.ask("/play/bot/", {}, source="127.0.0.2", X_Forwarded_For="127.0.0.3").status == 429
    )
    assert (
        caddy.ask("/play/bot/", {}, source="127.0.0.3", X_Forwarded_For="127.0.0.2").status == 302
    )

    assert caddy.ask("/accounts/login/", {"username": "a" * 70_000}).status == 413
    assert "data-table" in upload(caddy.connection(), longest_record(), Origin=caddy.url).text
    assert caddy.ask("/metrics", Authorization=f"Bearer {TOKEN}").status == 404
    assert ask(caddy.server, "/metrics", Authorization=f"Bearer {TOKEN}").status == 200

    caddy.server.kill()
    away = caddy.ask("/")
    assert away.status == 502
    assert "back in a moment" in away.text
    assert away.headers["Retry-After"] == "5"


def test_caddy_closes_an_idle_connection_long_before_daphne_would(caddy):
    def to_daphne():
        ends = [each.raddr for each in psutil.Process(caddy.process.pid).net_connections()]
        return ends.count(("127.0.0.1", caddy.server.port))

    eventually(lambda: caddy.ask("/rules/").status == 200 and to_daphne())
    eventually(lambda: not to_daphne(), _REQUEST_TIMEOUT * 0.75)


def test_a_body_of_no_stated_length_is_refused_when_too_large(caddy):
    https = caddy.connection()
    with closing(https), suppress(OSError):  # The refusal may come before all is sent.
        https.request("POST", "/accounts/login/", iter([b"a" * 10_000] * 20))
        https.getresponse()
    assert eventually(caddy.requests) == [("/accounts/login/", 400)]


def test_a_cdn_in_front_can_name_the_client(proxy, serve):
    proxy.stand_before(serve(KHOUKI_PUBLIC_URL=proxy.url, KHOUKI_PROXIES="2"))
    for _ in range(NEW_GUESTS.count):
        NEW_GUESTS.hit("127.0.0.2")

    assert proxy.ask("/play/bot/", {}, X_Forwarded_For="127.0.0.2").status == 429
    assert proxy.ask("/play/bot/", {}, X_Forwarded_For="127.0.0.3").status == 302


def test_the_proxy_refuses_large_bodies_by_itself(proxy, no_server):
    proxy.stand_before(no_server)

    def status(path, size, body=None):
        with closing(proxy.connection()) as https:
            https.request("POST", path, body, {"Content-Length": size, "Expect": "100-continue"})
            return https.getresponse().status

    for path in ("/accounts/login/", "/replays/open/"):
        assert status(path, largest_body(path) + 1) == 413
    most = largest_body("/accounts/login/")
    assert status("/accounts/login/", most, b"a" * most) == 502


@pytest.mark.parametrize("name", ["a" * 40 + ".example", LONGEST_NAME], ids=len)
def test_a_long_host_name_is_served(name, no_server):
    proxy = Caddy(name)
    try:
        plain = HTTPConnection("127.0.0.1", proxy.stand_before(no_server).plain_port)
        assert ask(proxy, "/", over=plain, Host=name).headers["Location"] == f"{proxy.url}/"
    finally:
        proxy.remove()


def test_the_guides_second_machine_answers_while_the_first_is_down(proxy, no_server, serve):
    second = serve(KHOUKI_PUBLIC_URL=proxy.url)
    lines = (ROOT / "docs/deploy.md").read_text("utf-8").split("```caddy")[1].split("```")[0]
    lines = lines.replace("10.0.0.2:8000", f"127.0.0.1:{second.port}")
    (proxy.folder / "khouki-machines.caddy").write_text(lines)
    proxy.stand_before(no_server)

    assert {proxy.ask("/rules/").status for _ in range(10)} == {200}
