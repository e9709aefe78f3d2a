import os
import re
import runpy
import sqlite3
from contextlib import closing

import pytest
from django.core.exceptions import ImproperlyConfigured

from khouki_site import environment
from tests.servers import ROOT

pytestmark = pytest.mark.sqlite


@pytest.fixture
def load(monkeypatch, tmp_path):
    """The settings that this environment gives."""

    def settings(**variables):
        for name in environment.names & os.environ.keys():
            monkeypatch.delenv(name)
        for name, value in {"KHOUKI_DATA_DIR": str(tmp_path), **variables}.items():
            monkeypatch.setenv(name, value)
        return runpy.run_path(str(ROOT / "khouki_site/settings.py"))

    return settings


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "mysql://user:hunter2@db/khouki"),
        ("DATABASE_URL", "postgres://user:hunter2@db:port/khouki"),
        ("DATABASE_URL", "postgres://user:hunter2@db"),
        ("DATABASE_URL", "sqlite://:memory:"),
        ("DATABASE_URL", "sqlite://"),
        ("REDIS_URL", "localhost:6379"),
        ("REDIS_URL", "redis://:hunter2@localhost/khouki"),
        ("KHOUKI_PUBLIC_URL", "khouki.example"),
        ("KHOUKI_PUBLIC_URL", "https://"),
        ("KHOUKI_PUBLIC_URL", "https://khouki.example/game"),
        ("KHOUKI_PUBLIC_URL", "https://*.example"),
        ("KHOUKI_PUBLIC_URL", "https://khouki..example"),
        ("KHOUKI_DATA_DIR", __file__),
        ("KHOUKI_SECRET_KEY", "hunter2"),
        ("KHOUKI_METRICS_TOKEN", "hunter2"),
        ("KHOUKI_TIME_ZONE", "Tehran"),
        ("KHOUKI_TIME_ZONE", "Asia"),
        ("KHOUKI_TIME_ZONE", "../secret"),
        ("KHOUKI_PUSH_SERVICES", "https://push.example"),
        ("KHOUKI_PUSH_SERVICES", "*"),
        ("KHOUKI_PROXIES", "1.5"),
        ("KHOUKI_BACKUP_DAYS", "-1"),
        ("KHOUKI_CHAT_DAYS", "a month"),
        ("KHOUKI_BOT_PAUSE", "nan"),
        ("KHOUKI_LIMIT_FACTOR", "0"),
        ("KHOUKI_STAFF_TOTP", "maybe"),
        ("KHOUKI_PUBLIK_URL", "https://khouki.example"),
        ("KHOUKI_DATABASE_URL", "postgres:///khouki"),
    ],
)
def test_a_wrong_setting_is_named_and_no_secret_is_repeated(load, name, value):
    with pytest.raises(ImproperlyConfigured, match=name) as complaint:
        load(**{name: value})
    assert "hunter2" not in str(complaint.value)


def test_variables_that_a_container_host_adds_are_left_alone(load):
    assert not load(KHOUKI_PORT="tcp://10.0.0.1:80", KHOUKI_SERVICE_HOST="10.0.0.1")["DEBUG"]


def test_push_services_are_a_list_or_none(load):
    given = load(KHOUKI_PUSH_SERVICES="Push.example:8443, *.other.example")
    assert given["PUSH_SERVICES"] == ["push.example:8443", "*.other.example"]
    assert load(KHOUKI_PUSH_SERVICES="none")["PUSH_SERVICES"] == []


def test_a_public_site_cannot_be_debugged(load):
    with pytest.raises(ImproperlyConfigured, match="KHOUKI_DEBUG"):
        load(KHOUKI_DEBUG="1", KHOUKI_PUBLIC_URL="https://khouki.example")


@pytest.mark.parametrize(
    ("given", "origin", "host"),
    [
        ("https://Khouki.Example:443/", "https://khouki.example", "khouki.example"),
        ("http://192.168.1.5:8000", "http://192.168.1.5:8000", "192.168.1.5"),
        ("https://[::1]:8443", "https://[::1]:8443", "[::1]"),
        ("https://bücher.example", "https://xn--bcher-kva.example", "xn--bcher-kva.example"),
    ],
)
def test_the_public_url_is_spelt_as_browsers_send_it(load, given, origin, host):
    settings = load(KHOUKI_PUBLIC_URL=given)
    assert settings["CSRF_TRUSTED_ORIGINS"] == [settings["PUBLIC_URL"]] == [origin]
    assert host in settings["ALLOWED_HOSTS"]
    assert "*" not in settings["ALLOWED_HOSTS"]


def test_the_secret_key_is_made_once_and_an_emptied_one_stops_the_start(load, tmp_path):
    assert load()["SECRET_KEY"] == load()["SECRET_KEY"]
    assert (tmp_path / "secret_key").stat().st_mode & 0o777 == 0o600
    (tmp_path / "secret_key").write_text("\n")
    with pytest.raises(ImproperlyConfigured, match="is empty"):
        load()


def test_two_sites_on_one_redis_do_not_hear_each_other(load):
    sites = [load(REDIS_URL=f"redis://127.0.0.1/{number}") for number in (0, 1)]
    assert len({site["CHANNEL_LAYERS"]["default"]["CONFIG"]["prefix"] for site in sites}) == 2


def test_the_operators_table_lists_every_setting_and_no_other(load):
    load()
    guide = (ROOT / "docs/deploy.md").read_text("utf-8")
    table = guide.split("\n## Settings\n")[1].split("\n## ")[0]
    assert set(re.findall(r"^\| `([A-Z_]+)` \|", table, re.MULTILINE)) == environment.names


@pytest.mark.parametrize(
    ("url", "chosen", "is_required"),
    [
        ("https://khouki.example", "", True),
        ("https://khouki.example", "false", False),
        ("http://192.168.1.5:8000", "", False),
        ("", "", False),
        ("", "true", True),
    ],
)
def test_staff_need_a_second_factor_on_a_public_site(load, url, chosen, is_required):
    assert load(KHOUKI_PUBLIC_URL=url, KHOUKI_STAFF_TOTP=chosen)["STAFF_NEED_TOTP"] == is_required


def test_sqlite_overwrites_what_is_deleted_whatever_its_builds_default(load, tmp_path):
    setup = load()["DATABASES"]["default"]["OPTIONS"]["init_command"]
    with closing(sqlite3.connect(file := tmp_path / "trial.sqlite3")) as database:
        database.executescript(
            f"PRAGMA secure_delete=OFF; {setup}; CREATE TABLE chat (text);"
            "INSERT INTO chat VALUES ('hello'), ('my secret'); DELETE FROM chat WHERE rowid = 2"
        )
    assert (b"hello" in file.read_bytes(), b"secret" in file.read_bytes()) == (True, False)
