import os
import re
import socket
import subprocess
import sys
import tomllib
from contextlib import ExitStack
from io import StringIO
from unittest.mock import patch

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from websockets.sync.client import connect

from khouki_site.operations import server as one_process
from khouki_site.operations import starting
from tests.crowd import Crowd, Player
from tests.matches import person
from tests.probes import ask
from tests.servers import ROOT, Server, database_url, free_port, session_of

pytestmark = pytest.mark.sqlite


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"workers": 2}, "need REDIS_URL"),
        ({"workers": 0}, "from 1 to"),
        ({"port": 70_000}, "Cannot listen"),
    ],
)
def test_serve_says_why_it_will_not_start(options, complaint):
    with pytest.raises(CommandError, match=complaint):
        call_command("serve", **options)


def test_the_first_administrator_can_be_made_before_the_first_start(khouki):
    command = ("createsuperuser", "--noinput", "--username", "مریم")
    assert "created" in khouki(*command, DJANGO_SUPERUSER_PASSWORD="mud-pie-9876")
    assert "That name is already taken" in khouki(*command, fails=True)


def test_a_start_says_what_it_does_and_what_is_still_to_do(serve, khouki, elsewhere):
    server = serve(**elsewhere)
    server.kill()
    first = server.log
    for news in ("Preparing", "Creating the database", "manage.py createsuperuser"):
        assert news in first
    assert f"sign in at {server.url}/admin/" in first
    assert "Migrating" not in first

    khouki("createsuperuser", "--noinput", "--username", "maryam")
    second = server.start().log.removeprefix(first)
    assert second.startswith("Khouki is at")
    assert "createsuperuser" not in second
    assert f"who runs this site, at {server.url}/admin/controls/operator/" in second


def test_the_version_is_the_projects_own(khouki):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert khouki("--version").strip() == project["version"]


def test_a_second_server_on_one_sqlite_database_is_refused_until_the_first_dies(
    server, khouki, tmp_path
):
    link = tmp_path / "the-same.sqlite3"
    link.symlink_to(connection.settings_dict["NAME"])
    complaint = khouki("serve", "--port", free_port(), fails=True, DATABASE_URL=f"sqlite:///{link}")
    assert f"Another Khouki server is running on {link.resolve()}" in complaint
    assert khouki("backup", DATABASE_URL=database_url()).strip().endswith(".zip")

    server.kill()
    assert ask(server.start(), "/").status == 200


def test_a_restart_waits_for_the_earlier_server_to_end():
    with ExitStack() as earlier:
        earlier.enter_context(starting.serving_alone())
        with (
            patch("time.sleep", side_effect=lambda seconds: earlier.close()) as pause,
            starting.serving_alone(),
        ):
            pause.assert_called_once()


def test_a_port_that_is_taken_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(CommandError, match=f"Cannot listen on 127.0.0.1:{port}"):
            call_command("serve", port=port)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("KHOUKI_TIME_ZONE", "Tehran"),
        ("DATABASE_URL", "postgres://ann:hunter2@127.0.0.1:{port}/khouki"),
        ("REDIS_URL", "redis://:hunter2@127.0.0.1:{port}/0"),
    ],
)
def test_a_wrong_setting_or_an_absent_service_stops_the_start(khouki, name, value):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        setting = {name: value.format(port=deaf.getsockname()[1])}
        complaint = khouki("serve", "--port", free_port(), fails=True, **setting)
    assert name in complaint
    assert "hunter2" not in complaint


def test_with_the_public_url_set_the_deployment_check_is_clean(khouki):
    check = ("check", "--deploy", "--fail-level", "WARNING")
    assert "no issues" in khouki(*check, KHOUKI_PUBLIC_URL="https://khouki.example")


def test_a_machine_with_another_secret_key_can_tell(db, settings):
    assert starting.key_fits_the_sessions()
    session_of(person())
    assert starting.key_fits_the_sessions()
    settings.SECRET_KEY = "another machine's key"
    assert not starting.key_fits_the_sessions()


def test_open_to_the_network_it_prints_an_address_for_phones(transactional_db):
    output = StringIO()
    # The machine's network card is made up, so that the test opens nothing to a real network.
    with patch("socket.socket") as made_up, patch.object(one_process, "run") as run:
        card = made_up.return_value
        card.__enter__.return_value = card
        card.getsockname.side_effect = [("0.0.0.0", 8000), ("192.168.1.5", 50_000)]
        call_command("serve", host="0.0.0.0", stdout=output)
    card.bind.assert_called_once_with(("0.0.0.0", 8000))
    run.assert_called_once_with(card)
    assert "On this network: http://192.168.1.5:8000/" in output.getvalue()


@pytest.mark.server
@pytest.mark.timeout(900)
def test_the_wheel_serves_the_whole_site_from_an_empty_environment(tmp_path):
    def python(*arguments):
        subprocess.run([sys.executable, "-m", *arguments], cwd=tmp_path, check=True)

    python("pip", "wheel", "--quiet", "--no-deps", ROOT)
    python("venv", "--without-pip", "empty")
    wheel, pins = next(tmp_path.glob("*.whl")), ROOT / "constraints.txt"
    python("pip", "--python", "empty", "install", "--quiet", "--no-compile", "-c", pins, wheel)
    (site_packages,) = tmp_path.glob("empty/lib/*/site-packages")
    assert (site_packages / "khouki_site/templates/base.html").exists()
    assert {"templates", "static"}.isdisjoint(entry.name for entry in site_packages.iterdir())

    server = Server(tmp_path / "server.log")
    server.program, server.folder = [tmp_path / "empty/bin/khouki"], tmp_path
    server.environment = {"HOME": str(tmp_path), "PATH": os.defpath, "KHOUKI_BOT_PAUSE": "0.02"}
    try:
        server.start()
        # As a phone on the same network asks: by the machine's address.
        phone = f"192.168.1.5:{server.port}"
        home = ask(server, "/", language="fa", Host=phone)
        assert 'dir="rtl"' in home.text
        assert "خوکی" in home.text
        assets = re.findall(r'"(/static/[^"#]+\.(?:css|js|svg))', home.text)
        assert {ask(server, asset).status for asset in assets} == {200}
        with connect(
            f"ws://{phone}/ws/lobby/",
            sock=socket.create_connection(("127.0.0.1", server.port)),
            origin=f"http://{phone}",
        ) as lobby:
            assert 'id="lobby"' in lobby.recv(timeout=60)

        # The expert needs its weights to have been shipped.
        dealt = ask(server, "/play/bot/", {"level": "expert"}, Host=phone, Origin=f"http://{phone}")
        code = dealt.headers["Location"].split("/")[2]
        session = re.search(r"sessionid=(\w+)", str(dealt.headers))[1]
        with Crowd(server.url, [Player(code, session)]) as crowd:
            crowd.finish()
        assert "Maestro" in ask(server, f"/m/{code}/").text
    finally:
        server.kill()
    assert "Traceback" not in server.log, server.log
    assert list(tmp_path.rglob("khouki/khouki.sqlite3"))
