"""The shipped nginx file, with HTTPS, in front of two workers."""

import asyncio
import re
import signal
import ssl
import subprocess
from http.client import HTTPConnection, HTTPSConnection
from pathlib import Path

import psutil
import pytest
from twisted.web.http import _REQUEST_TIMEOUT
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus

from accounts.visitors import NEW_GUESTS
from games.models import Worker
from tests.crowd import Crowd, logged
from tests.daemons import Daemon, eventually, free_port, program
from tests.matches import PASSWORD, dealt, people, person
from tests.probes import TOKEN, ask
from tests.records import longest_record, upload
from tests.servers import ROOT

pytestmark = pytest.mark.cluster

TEMP_PATHS = """
client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi;
uwsgi_temp_path uwsgi; scgi_temp_path scgi;
"""
MAIN = f"""
daemon off; pid nginx.pid; error_log stderr; events {{}}
http {{ access_log off; {TEMP_PATHS} include site.conf; }}
"""


class Nginx(Daemon):
    abrupt_end = signal.SIGTERM  # After SIGKILL its workers would live on.

    def __init__(self):
        super().__init__()
        self.plain_port = free_port()
        self.url = f"https://localhost:{self.port}"
        self.folder.chmod(0o755)
        certificate = (
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1"
            " -subj /CN=localhost -addext subjectAltName=DNS:localhost"
            " -keyout privkey.pem -out fullchain.pem"
        )
        subprocess.run(certificate.split(), cwd=self.folder, check=True, capture_output=True)
        self.trust = ssl.create_default_context(cafile=self.folder / "fullchain.pem")

    def localised(self, site):
        """Only ports and paths differ from the given site's file."""
        for shipped, ours in {
            r" *listen \[::\].*\n": "",
            "listen 80;": f"listen 127.0.0.1:{self.plain_port};",
            "listen 443 ": f"listen 127.0.0.1:{self.port} ",
            "/etc/letsencrypt/live/[^/]+|/var/log/nginx": str(self.folder),
        }.items():
            site, found = re.subn(shipped, ours, site)
            assert found
        return site

    def stand_before(self, server):
        site = self.localised((ROOT / "deploy/nginx.conf").read_text())
        for shipped, ours in {
            "127.0.0.1:8000 ": f"127.0.0.1:{server.port} ",
            "https://khouki.example": self.url,
            "khouki.example": "localhost",
        }.items():
            assert shipped in site
            site = site.replace(shipped, ours)
        (self.folder / "site.conf").write_text(site)
        (self.folder / "nginx.conf").write_text(MAIN)
        self.server = server
        return self.start()

    def command(self):
        return [program("nginx"), "-e", "stderr", "-p", f"{self.folder}/", "-c", "nginx.conf"]

    def ask(self, path, form=None, *, source="127.0.0.1", **headers):
        https = HTTPSConnection(
            "localhost", self.port, timeout=60, source_address=(source, 0), context=self.trust
        )
        return ask(self, path, form, over=https, **{"Origin": self.url, **headers})


@pytest.fixture
def nginx(serve):
    proxy = Nginx()
    try:
        server = serve("--workers", "2", KHOUKI_PUBLIC_URL=proxy.url, KHOUKI_METRICS_TOKEN=TOKEN)
        eventually(lambda: Worker.objects.count() == 2, 60)
        yield proxy.stand_before(server)
    finally:
        proxy.remove()


def test_a_match_is_played_over_secure_websockets_with_players_on_both_workers(nginx):
    match = dealt(*people(2), bots=1)
    page = nginx.ask(match.get_absolute_url())
    assert "wss://localhost" in page.headers["Content-Security-Policy"]
    stylesheet = nginx.ask(re.search(r'href="(/static/[^"]+\.css)"', page.text)[1])
    assert "immutable" in stylesheet.headers["Cache-Control"]

    with Crowd.at(nginx.url, [match], up_to=0, ssl=nginx.trust) as crowd:
        # A worker that is paused accepts nobody, so each player lands on the other one.
        for player, paused in zip(crowd.players, nginx.server.workers(), strict=True):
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
    log = (nginx.folder / "khouki.log").read_text()
    assert "/m/[code]/" in log
    assert match.code not in log


def test_cookies_origins_addresses_and_sizes_are_right_behind_the_proxy(nginx):
    plain = ask(nginx, "/rules/", over=HTTPConnection("127.0.0.1", nginx.plain_port))
    assert (plain.status, plain.headers["Location"]) == (301, f"{nginx.url}/rules/")

    right = {"username": person().username, "password": PASSWORD}
    assert nginx.ask("/accounts/login/", right, Origin="https://other.example").status == 403
    signed_in = nginx.ask("/accounts/login/", right)
    cookies = signed_in.headers.get_all("Set-Cookie")
    assert any(cookie.startswith("sessionid=") for cookie in cookies)
    assert all("; Secure" in cookie for cookie in cookies)
    assert "max-age=31536000" in signed_in.headers["Strict-Transport-Security"]

    lobby = f"wss://localhost:{nginx.port}/ws/lobby/"

    async def open_from_another_site():
        await connect(lobby, origin="https://other.example", ssl=nginx.trust, proxy=None)

    with pytest.raises(InvalidStatus, match="403"):
        asyncio.run(open_from_another_site())

    for _ in range(NEW_GUESTS.count):
        NEW_GUESTS.hit("127.0.0.2")
    assert (
        nginx.ask("/play/bot/", {}, source="127.0.0.2", X_Forwarded_For="127.0.0.3").status == 429
    )
    assert (
        nginx.ask("/play/bot/", {}, source="127.0.0.3", X_Forwarded_For="127.0.0.2").status == 302
    )

    assert nginx.ask("/accounts/login/", {"username": "a" * 70_000}).status == 413
    https = HTTPSConnection("localhost", nginx.port, timeout=60, context=nginx.trust)
    assert "data-table" in upload(https, longest_record(), Origin=nginx.url).text
    assert nginx.ask("/metrics", Authorization=f"Bearer {TOKEN}").status == 404
    assert ask(nginx.server, "/metrics", Authorization=f"Bearer {TOKEN}").status == 200

    nginx.server.kill()
    away = nginx.ask("/")
    assert away.status == 503
    assert "back in a moment" in away.text


def test_nginx_closes_an_idle_connection_long_before_daphne_would(nginx):
    def to_daphne():
        workers = psutil.Process(nginx.process.pid).children()
        ends = [each.raddr for worker in workers for each in worker.net_connections()]
        return ends.count(("127.0.0.1", nginx.server.port))

    eventually(lambda: nginx.ask("/rules/").status == 200 and to_daphne())
    eventually(lambda: not to_daphne(), _REQUEST_TIMEOUT * 0.75)


@pytest.mark.parametrize(
    "name", ["a" * 40 + ".example", ".".join(["a" * 48] * 5) + ".example"], ids=len
)
def test_the_guides_steps_can_be_run_twice_with_a_long_host_name(name, tmp_path):
    """The lines that write to /etc run on a copy of Debian's nginx.conf."""
    guide = (ROOT / "docs/deploy.md").read_text("utf-8")
    steps = guide.split("```sh\n")[1].split("```")[0].splitlines()
    edits = [step for step in steps if re.match(r"(sed|test|chmod) .* /etc/\S+$", step)]
    script = "\n".join(edits).replace(" /etc/", f" {tmp_path}/")
    main, site = tmp_path / "nginx/nginx.conf", tmp_path / "nginx/conf.d/khouki.conf"
    site.parent.mkdir(parents=True)
    debians = Path("/etc/nginx/nginx.conf").read_text().replace("# server_names_", "server_names_")
    main.write_text(
        re.sub(r"/etc/nginx/(?!mime)|/var/log/nginx/|/run/", f"{main.parent}/", debians)
    )

    def run_the_steps():
        subprocess.run(["sh", "-ec", f"name={name}\n{script}"], cwd=ROOT, check=True)
        return {file: file.read_text() for file in tmp_path.rglob("*") if file.is_file()}

    files, settings = run_the_steps(), tmp_path / "khouki.env"
    assert f"https://{name}" in files[settings]
    assert "worker_connections 16384;" in files[main]
    files[settings] += "KHOUKI_CHAT_DAYS=7\n"
    settings.write_text(files[settings])
    assert run_the_steps() == files

    proxy = Nginx()
    try:
        site.write_text(TEMP_PATHS + proxy.localised(files[site]))
        check = [program("nginx"), "-t", "-e", "stderr", "-p", main.parent, "-c", main]
        result = subprocess.run(check, capture_output=True, text=True, check=False)
    finally:
        proxy.remove()
    assert result.returncode == 0, result.stderr
