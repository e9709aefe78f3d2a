"""A role with no special rights, on a database of its own: directly, and through PgBouncer."""

import re
import secrets
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psycopg
import pytest

from khouki_site.operations.postgresql import MIGRATION_LOCK
from tests.crowd import Crowd, Player
from tests.daemons import PgBouncer, eventually
from tests.probes import ask
from tests.servers import Server

pytestmark = [pytest.mark.cluster, pytest.mark.server]
TIMEOUTS = """
    SELECT current_setting('lock_timeout'), current_setting('idle_in_transaction_session_timeout')
"""


class Site:
    def __init__(self, postgresql, admin):
        self.name, self.password = f"site_{secrets.token_hex(4)}", secrets.token_hex(12)
        self.admin, self.url = admin, self.url_at(postgresql)
        admin.execute(f"CREATE ROLE {self.name} LOGIN PASSWORD '{self.password}'")
        admin.execute(f"CREATE DATABASE {self.name} OWNER {self.name}")

    def url_at(self, daemon):
        return f"postgres://{self.name}:{self.password}@127.0.0.1:{daemon.port}/{self.name}"

    def rows(self, query):
        with psycopg.connect(self.url) as direct:
            return direct.execute(query).fetchall()


@pytest.fixture
def site(postgresql):
    with psycopg.connect(postgresql.url, autocommit=True) as admin:
        yield Site(postgresql, admin)


@pytest.fixture
def pooled_url(postgresql, site):
    bouncer = PgBouncer(postgresql, site.name, site.password)
    try:
        yield site.url_at(bouncer.start())
    finally:
        bouncer.remove()


def test_the_timeouts_hold_directly_and_an_operators_own_is_kept(site, khouki):
    site.admin.execute(f"ALTER ROLE {site.name} SET lock_timeout = '3s'")
    khouki("backup", fails=True, DATABASE_URL=site.url)  # Nothing is migrated yet.
    assert site.rows(TIMEOUTS) == [("3s", "1min")]


def test_a_role_that_cannot_set_the_timeouts_is_warned_and_goes_on(site, khouki):
    site.admin.execute(f"ALTER ROLE {site.name} SET default_transaction_read_only = on")
    complaints = khouki("backup", fails=True, DATABASE_URL=site.url)
    assert "Cannot set the role's lock_timeout" in complaints
    assert "is missing or empty" in complaints


def test_a_site_behind_pgbouncer_plays_backs_up_and_restores(site, pooled_url, serve, khouki):
    server = serve(DATABASE_URL=pooled_url)
    dealt = ask(server, "/play/bot/", {})
    session = re.search(r"sessionid=(\w+)", str(dealt.headers))[1]
    player = Player(dealt.headers["Location"].split("/")[2], session)
    with Crowd(server.url, [player], up_to=4) as crowd:
        crowd.reach(4)
        backup = khouki("backup", DATABASE_URL=pooled_url).strip()
        refusal = khouki("restore", backup, "--replace", fails=True, DATABASE_URL=pooled_url)
        assert "Stop it first" in refusal
        crowd.finish()
    server.kill()

    # Open transactions take every server connection that the site has used.
    connections = f"SELECT count(*) FROM pg_stat_activity WHERE datname = '{site.name}'"
    with ExitStack() as clients:
        for _ in range(site.admin.execute(connections).fetchone()[0]):
            client = clients.enter_context(psycopg.connect(pooled_url))
            assert client.execute(TIMEOUTS).fetchone() == ("10s", "1min")

    assert site.rows("SELECT state FROM games_match") == [("finished",)]
    khouki("restore", backup, "--replace", DATABASE_URL=pooled_url)
    assert site.rows("SELECT end_reason FROM games_match") == [("restored",)]


def test_machines_behind_pgbouncer_take_turns_to_migrate(site, pooled_url, tmp_path):
    servers = [Server(tmp_path / f"{n}.log", DATABASE_URL=pooled_url) for n in range(2)]

    def locks():
        held = site.rows("SELECT granted FROM pg_locks WHERE locktype = 'advisory' ORDER BY 1")
        return [granted for (granted,) in held]

    with psycopg.connect(site.url) as gate, ThreadPoolExecutor() as threads:
        gate.execute("SELECT pg_advisory_xact_lock(%s)", [MIGRATION_LOCK])
        starts = [threads.submit(server.start) for server in servers]
        try:
            eventually(lambda: locks() == [False, False, True], 90)
            assert site.rows("SELECT to_regclass('django_migrations')") == [(None,)]
            gate.rollback()
            for start in starts:
                start.result()
            assert locks() == []
        finally:
            for server in servers:
                server.kill()
    applied = site.rows("SELECT app, name FROM django_migrations")
    assert len(applied) == len(set(applied)) > 0
