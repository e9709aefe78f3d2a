import gc
import os

import pytest
from django.core.cache import caches
from django.utils import translation

from accounts.models import BlockedWord
from games.matches import snapshots
from khouki_site.static_files import collect_if_stale
from tests import answers, cluster
from tests.servers import Server

pytest_plugins = ["tests.deadlocks", "tests.live"]

# Playwright keeps an event loop running in the thread of the tests.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"


def pytest_xdist_auto_num_workers():
    """One more than there are cores, because many tests spend time waiting for a server."""
    return os.cpu_count() + 1


def pytest_itemcollected(item):
    if "serve" in item.fixturenames:  # Directly, or through `server` or `phone`.
        item.add_marker(pytest.mark.server)


def pytest_collection_modifyitems(config, items):
    """Some tests are about one set-up. CI runs both, so there each leaves them to the other."""
    other, command = ("sqlite", "make test") if cluster.WANTED else ("cluster", "make test-cluster")
    elsewhere = [item for item in items if item.get_closest_marker(other)]
    if os.environ.get("CI") or cluster.WANTED:
        config.hook.pytest_deselected(items=elsewhere)
        items[:] = [item for item in items if not item.get_closest_marker(other)]
    for item in elsewhere:
        reason = f"NOT RUN: it needs PostgreSQL, Redis and Caddy. `{command}` runs it."
        item.add_marker(pytest.mark.skip(reason))


@pytest.fixture(scope="session", autouse=True)
def static_files():
    collect_if_stale()
    gc.freeze()  # Collections then skip everything that collecting the tests has loaded.
    gc.set_threshold(10_000)


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    """Drop a new site's starter words, as any test that empties the database would."""
    with django_db_blocker.unblock():
        BlockedWord.objects.all().delete()


@pytest.fixture(autouse=True)
def clean_slate():
    snapshots.forget_all()
    for cache in caches.all():
        cache.clear()
    with translation.override("fa"):
        yield


@pytest.fixture(autouse=True)
def answers_are_clean(request):
    """A test that types such a thing itself names it: `@pytest.mark.types("{{ 7")`."""
    answers.look_at_socket_messages()
    yield
    typed = [ascii(text) for mark in request.node.iter_markers("types") for text in mark.args]
    findings = [line for line in answers.take_findings() if not line.startswith(tuple(typed))]
    assert not findings, "\n".join(findings[:10])


@pytest.fixture
def forks_servers():
    """Tests of starting, stopping and crashing override this, to run the whole command."""
    return True


@pytest.fixture
def serve(transactional_db, tmp_path, forks_servers):
    """Starts real servers on the test's database: `serve(KHOUKI_BOT_PAUSE="1")`."""
    started = []

    def start(*arguments, **environment):
        started.append(Server(tmp_path / f"server-{len(started)}.log", *arguments, **environment))
        started[-1].is_forked = (
            forks_servers and not arguments and "DATABASE_URL" not in environment
        )
        return started[-1].start()

    yield start
    for server in started:
        server.kill()
    for server in started:
        assert "Traceback" not in server.log, server.log


@pytest.fixture
def server(serve):
    return serve()
