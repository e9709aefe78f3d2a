import gc
import os
import secrets
import socket
import subprocess
import sys
from types import SimpleNamespace

import psycopg
import pytest
from django.db.backends.base.base import BaseDatabaseWrapper

from games.matches import snapshots
from khouki_site.operations.starting import release_database
from tests import cluster
from tests.proxy import Caddy
from tests.servers import ROOT, database_url


@pytest.fixture
def forks_servers(request):
    return request.path.stem in ("test_handler", "test_monitoring", "test_slow_clients")


@pytest.fixture
def postgresql(transactional_db):
    """The test's own database server, which is running again afterwards."""
    yield cluster.postgresql
    cluster.postgresql.start()
    release_database()


@pytest.fixture
def redis():
    yield cluster.redis
    cluster.redis.start()


@pytest.fixture
def elsewhere(tmp_path):
    """The environment of another site, with the default set-up."""
    return {"KHOUKI_DATA_DIR": str(tmp_path / "elsewhere"), "DATABASE_URL": "", "REDIS_URL": ""}


@pytest.fixture
def new_site(elsewhere):
    """The same, but with an empty PostgreSQL database of its own when the tests run on one."""
    if not cluster.WANTED:
        return elsewhere
    name = f"site_{secrets.token_hex(4)}"
    with psycopg.connect(cluster.postgresql.url, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
    return elsewhere | {"DATABASE_URL": f"{cluster.postgresql.url.rpartition('/')[0]}/{name}"}


@pytest.fixture
def this_site(transactional_db, settings, tmp_path):
    """The environment of the test's own database, with a data folder of its own."""
    (folder := tmp_path / "data").mkdir()
    (folder / "secret_key").write_text(settings.SECRET_KEY)
    for name in ("static", "static.stamp"):
        (folder / name).symlink_to(settings.DATA_DIR / name)
    settings.DATA_DIR = folder
    return {"KHOUKI_DATA_DIR": str(folder), "DATABASE_URL": database_url()}


def close_other_threads_connections():
    """Earlier tests leave idle threads behind, which `restore` would take for a running site."""
    for found in gc.get_objects():
        if issubclass(type(found), BaseDatabaseWrapper):
            found.inc_thread_sharing()
            found.close()
            found.dec_thread_sharing()


@pytest.fixture
def restore(khouki, this_site):
    """Runs the real `restore --replace` on the test's own database."""

    def run(backup, *flags, **options):
        release_database()
        close_other_threads_connections()
        snapshots.forget_all()
        return khouki("restore", backup, "--replace", *flags, **this_site, **options)

    return run


@pytest.fixture
def khouki(elsewhere):
    """Runs the real command on that site. It must succeed, unless `fails` is true or a status."""

    def run(*arguments, fails=False, **environment):
        real = {"DJANGO_SETTINGS_MODULE": "khouki_site.settings", "DJANGO_ALLOW_ASYNC_UNSAFE": ""}
        result = subprocess.run(
            [sys.executable, "manage.py", *map(str, arguments)],
            cwd=ROOT,
            env=os.environ | real | elsewhere | environment,
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )
        assert bool(result.returncode) == bool(fails), result.stdout + result.stderr
        assert fails in (True, result.returncode), result.stderr
        assert "Traceback" not in result.stderr, result.stderr
        return result.stderr if fails else result.stdout

    return run


@pytest.fixture
def proxy():
    """A Caddy that starts at `proxy.stand_before(server)`."""
    caddy = Caddy()
    yield caddy
    caddy.remove()


@pytest.fixture
def no_server():
    """A port that refuses connections. It stays bound, so that no other test can take it."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield SimpleNamespace(port=held.getsockname()[1])
