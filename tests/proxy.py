"""Debian's Caddy on loopback, with the shipped files and a certificate of the test's own."""

import json
import ssl
import subprocess
from http.client import HTTPSConnection

from tests.daemons import Daemon, free_port, program
from tests.probes import ask
from tests.servers import ROOT

LONGEST_NAME = ".".join(["a" * 48] * 5) + ".example"


def make_certificate(folder, name):
    """Write a self-signed `cert.pem` and its `key.pem`."""
    command = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1"
        f" -subj /CN=test -addext subjectAltName=DNS:{name} -keyout key.pem -out cert.pem"
    )
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)


class Caddy(Daemon):
    def __init__(self, name="localhost"):
        super().__init__()
        self.name, self.plain_port = name, free_port()
        self.url = f"https://{name}:{self.port}"
        make_certificate(self.folder, name)
        (self.folder / "khouki-tls.caddy").write_text("tls cert.pem key.pem\n")
        (self.folder / "khouki.log").touch()  # Caddy would make it only for its first line.
        self.trust = ssl.create_default_context(cafile=self.folder / "cert.pem")

    def stand_before(self, server):
        """Only addresses and paths differ from the shipped files."""
        ports = f"http_port {self.plain_port}\nhttps_port {self.port}"
        changes = {
            "Caddyfile": {"\n{\n": f"\n{{\nadmin off\ndefault_bind 127.0.0.1\n{ports}\n"},
            "khouki-options.caddy": {},
            "khouki.caddy": {
                "127.0.0.1:8000 ": f"127.0.0.1:{server.port} ",
                "https://khouki.example{": f"{self.url}{{",
                "khouki.example": self.name,
                "/var/log/caddy": str(self.folder),
            },
        }
        for file, replacements in changes.items():
            text = (ROOT / "deploy" / file).read_text("utf-8")
            for shipped, ours in replacements.items():
                assert shipped in text
                text = text.replace(shipped, ours)
            (self.folder / file).write_text(text, "utf-8")
        self.server = server
        return self.start()

    def command(self):
        folders = [f"XDG_{kind}_HOME={self.folder}" for kind in ("CONFIG", "DATA")]
        return ["env", *folders, program("caddy"), "run"]

    def is_ready(self):
        return "serving initial configuration" in (self.folder / "log").read_text()

    def connection(self, source="127.0.0.1"):
        return HTTPSConnection(
            "localhost", self.port, timeout=60, source_address=(source, 0), context=self.trust
        )

    def ask(self, path, form=None, *, source="127.0.0.1", **headers):
        headers = {"Origin": self.url, **headers}
        return ask(self, path, form, over=self.connection(source), **headers)

    def logs(self):
        """The access log, and what would go to the journal."""
        return "".join((self.folder / name).read_text() for name in ("khouki.log", "log"))

    def requests(self):
        """The path and status of each whole line in the access log."""
        lines = (self.folder / "khouki.log").read_text().split("\n")[:-1]
        return [(line["request"]["uri"], line["status"]) for line in map(json.loads, lines)]
