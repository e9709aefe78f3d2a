import os
import subprocess
import sys

import pytest

from khouki_site.operations.starting import release_database
from tests import cluster
from tests.servers import ROOT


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
def khouki(elsewhere):
    """Runs the real command on that site. Unless it is to fail, it must succeed."""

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
        assert bool(result.returncode) == fails, result.stdout + result.stderr
        assert "Traceback" not in result.stderr, result.stderr
        return result.stderr if fails else result.stdout

    return run
