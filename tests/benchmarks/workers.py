"""What a move costs when its table's seats are on four processes, beside all on one."""

import asyncio
import os
from contextlib import ExitStack, contextmanager

import psycopg

from khouki_site.operations.starting import release_database
from tests.benchmarks import folders, servers, stage
from tests.benchmarks.players import SitePage
from tests.benchmarks.tables import BUSY, BUSY_TABLES, SiteTable, cpu_for_a_move, play, sit_down
from tests.daemons import Redis
from tests.servers import free_port

WORKERS = 4


class Workers(list):
    """Each has a port of its own: on a shared one, the kernel would choose who gets a seat."""

    def cpu_ms(self):
        return sum(server.cpu_ms() for server in self)


class SpreadTable(SiteTable):
    @classmethod
    async def open(cls, server, invitation):
        path = f"/ws/m/{invitation.code}/"
        pages = [
            await SitePage.open(server[seat % len(server)], path, session)
            for seat, session in enumerate(invitation.sessions)
        ]
        return cls(server, path, pages)


async def workers(runs):
    invitations = await asyncio.to_thread(_deal)
    with _site_of(1) as one, _site_of(WORKERS) as four:
        sides = [await sit_down(site, invitations, SpreadTable) for site in (one, four)]
        for tables in sides:
            await play(tables, **BUSY)
        for _ in range(runs):
            on_one, on_four = [await cpu_for_a_move(tables, **BUSY) for tables in sides]
            yield {
                "four_workers_ratio": on_four / on_one,
                "one_worker_move_cpu_ms": on_one,
                "four_workers_move_cpu_ms": on_four,
            }


def _deal():
    invitations = stage.deal(BUSY_TABLES)
    release_database()  # PostgreSQL copies a database only while nobody uses it.
    return invitations


@contextmanager
def _site_of(size):
    """With a copy of the database and a Redis of its own, so that the two sites never meet."""
    cluster, original = os.environ["DATABASE_URL"].rsplit("/", 1)
    with psycopg.connect(f"{cluster}/template1", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE site_of_{size} TEMPLATE {original}")
    with ExitStack() as stack:
        redis = stack.enter_context(servers.daemon(Redis))
        environment = folders.own_environment() | {
            "DATABASE_URL": f"{cluster}/site_of_{size}",
            "REDIS_URL": redis.url,
        }
        yield Workers(
            stack.enter_context(servers.serving(environment, free_port())) for _ in range(size)
        )
