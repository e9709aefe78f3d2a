"""Two servers on one PostgreSQL and one Redis, as two machines would be."""

import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import psycopg
import pytest
from django.conf import settings
from django.db import connection, transaction
from django.utils import timezone
from redis import Redis
from websockets.exceptions import ConnectionClosed

from accounts import services as accounts
from accounts.models import Sanction
from accounts.visitors import NEW_GUESTS
from games.lobby.quick_match import queue
from games.models import Match, StoredMove, Ticket, Worker
from games.rules import move_to_json
from khouki_site.common import groups
from khouki_site.operations.postgresql import MIGRATION_LOCK
from tests.crowd import Crowd, logged
from tests.matches import dealt, now_at, people, sensible_move
from tests.probes import TOKEN, ask, health, metrics
from tests.servers import Server, eventually, is_running, session_of

pytestmark = pytest.mark.cluster


@pytest.fixture
def two(serve):
    return serve(KHOUKI_METRICS_TOKEN=TOKEN), serve(KHOUKI_METRICS_TOKEN=TOKEN)


def send_old_news(match):
    groups.send_on_commit(groups.of_match(match.pk), {"type": "chat.changed", "version": 0})


def next_move(match):
    snapshot = now_at(match)
    return {"number": snapshot.match.move_count, "move": move_to_json(sensible_move(snapshot))}


def test_moves_bots_clocks_and_presence_cross_from_one_server_to_the_other(two):
    (here, there), (ann, bob) = two, people(2)
    match = dealt(ann, bob, bots=1, clock=60)
    anns, bobs = here.socket(match, ann), there.socket(match, bob)
    anns.until('data-away=""')

    anns.send(next_move(match))
    bobs.table_at(1)
    bobs.send(next_move(match))
    anns.table_at(3)  # Both timekeepers saw the bot's turn, and it moved once.
    assert now_at(match).view(None).turn == 0

    # Ann's server dies on her turn. The other sees her go, and keeps her clock.
    bobs.table_at(3)
    here.kill()
    Worker.objects.update(seen_at=timezone.now() - timedelta(minutes=1))
    bobs.until('data-away="0"')
    version = now_at(match).match.version + 1
    Match.objects.filter(pk=match.pk).update(deadline=timezone.now(), version=version)
    bobs.table_at(4)
    assert match.moves.get(number=4).by == StoredMove.By.CLOCK


def test_a_process_hears_of_the_matches_that_it_shows_and_no_others(two):
    (here, there), (ann, bob) = two, people(2)
    ours, theirs = dealt(ann, bob), dealt(*people(2))
    redis = Redis.from_url(settings.REDIS_URL)

    def listeners(match):
        channels = redis.pubsub_channels(f"*match.{match.pk}")
        return sum(count for _, count in redis.pubsub_numsub(*channels))

    def heard(server):
        return metrics(server)["khouki_announcements_total"]

    page = here.socket(ours, ann)
    there.socket(theirs).table_at(0)
    eventually(lambda: (listeners(ours), listeners(theirs)) == (1, 1))
    heard_here, heard_there = heard(here), heard(there)
    # Redis keeps the order, so whoever has heard the second lot would have heard the first.
    for match, count in ((theirs, 100), (ours, 50)):
        for _ in range(count):
            send_old_news(match)
    eventually(lambda: heard(there) >= heard_there + 100 and heard(here) >= heard_here + 50)
    assert heard(here) < heard_here + 100
    assert heard(there) < heard_there + 150

    page.close()
    eventually(lambda: (listeners(ours), listeners(theirs)) == (0, 1))


def test_pairing_limits_bans_and_signing_out_hold_on_both_servers(two):
    seekers = people(8)
    visits = [(two[n % 2], session_of(user)) for n, user in enumerate(seekers)]
    for server, session in visits:
        assert ask(server, "/play/quick/", {"size": 2}, session=session).status == 302

    def all_paired():
        for user in seekers:
            queue.renew(user=user)
        return not Ticket.objects.filter(match=None).exists()

    eventually(all_paired, 60)
    assert [user.seats.count() for user in seekers] == [1] * 8
    assert Match.objects.playing().count() == 4

    for _ in range(NEW_GUESTS.count - 2):
        NEW_GUESTS.hit("127.0.0.1")
    assert [ask(server, "/play/bot/", {}).status for server in two * 2] == [302, 302, 429, 429]

    ann, bob = people(2)
    match = dealt(ann, bob)
    anns = [server.socket(match, ann) for server in two]
    bobs = [server.socket(match, bob) for server in two]
    for socket in anns + bobs:
        socket.table_at(0)
    with transaction.atomic():
        Sanction.objects.create(user=ann, kind=Sanction.Kind.BAN, reason="Threw real mud")
        accounts.refresh_pages(ann)
    for socket in anns:
        socket.until(rf'data-stamp-account="{ann.pk}@\w+\.1"')
        socket.send(next_move(match))
        socket.until("Threw real mud")
    assert not match.moves.exists()

    accounts.sign_out_everywhere(user=bob)
    for socket in bobs:
        with pytest.raises(ConnectionClosed):
            socket.until("a message that never comes")


def test_play_goes_on_without_redis_and_messages_cross_again_afterwards(two, redis):
    (here, there), (ann, bob) = two, people(2)
    match = dealt(ann, bob)
    anns, bobs = here.socket(match, ann), there.socket(match, bob)
    anns.until('data-away=""')

    redis.crash()
    anns.send(next_move(match))
    bobs.table_at(1)
    there.socket(match).table_at(1)
    assert ask(here, "/").status == 200
    assert health(here) == (
        503,
        {"status": "degraded", "database": "ok", "timekeeper": "ok", "redis": "down"},
    )

    redis.start()
    for server in two:
        eventually(lambda server=server: health(server)[0] == 200)
        # Far more than a server could hear from itself: they must have come through Redis.
        enough = metrics(server)["khouki_announcements_total"] + 100

        def heard(server=server, enough=enough):
            for _ in range(25):
                send_old_news(match)
            return metrics(server)["khouki_announcements_total"] >= enough

        eventually(heard, 60)

    def connections_made():
        with Redis.from_url(settings.REDIS_URL) as client:
            return client.info()["total_connections_received"]

    before = connections_made()
    assert {ask(here, "/rules/").status for _ in range(30)} == {200}
    assert connections_made() - before < 15


def test_workers_are_replaced_counted_together_and_end_with_their_parent(serve):
    server = serve("--workers", "2", KHOUKI_METRICS_TOKEN=TOKEN)
    eventually(lambda: Worker.objects.count() == 2, 60)
    first, second = server.workers()
    first.kill()
    match = dealt(*people(2))
    with Crowd.at(server.url, [match], up_to=4) as crowd:
        crowd.reach(4)
        eventually(lambda: len(set(server.workers()) - {first}) == 2)
        assert f"Worker {first.pid} ended" in server.log
        eventually(lambda: all(metrics(server)["khouki_sockets"] == 2 for _ in range(6)), 60)

        workers = server.workers()
        assert second in workers
        server.process.terminate()
        assert server.process.wait(60) == 0
        assert not any(map(is_running, workers))

        server.start()
        crowd.finish()
    assert all(player.shown <= set(logged(match)) for player in crowd.players)

    workers = server.workers()
    server.process.kill()
    eventually(lambda: not any(map(is_running, workers)), 60)
    assert len(workers) == 2


def test_machines_that_start_together_take_turns_to_migrate(postgresql, tmp_path):
    with connection.cursor() as cursor:
        cursor.execute("CREATE DATABASE newborn")
    url = re.sub(r"/\w+$", "/newborn", postgresql.url)
    servers = [Server(tmp_path / f"{n}.log", DATABASE_URL=url) for n in range(2)]

    with psycopg.connect(url, autocommit=True) as gate, ThreadPoolExecutor() as threads:
        # Holding their lock lines both up at the very same point.
        gate.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        starts = [threads.submit(server.start) for server in servers]
        try:
            waiting = "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND NOT granted"
            eventually(lambda: gate.execute(waiting).fetchone() == (2,), 60)
            assert gate.execute("SELECT to_regclass('django_migrations')").fetchone() == (None,)
            gate.execute("SELECT pg_advisory_unlock_all()")
            for start in starts:
                start.result()
        finally:
            for server in servers:
                server.kill()
        applied = gate.execute("SELECT app, name FROM django_migrations").fetchall()
    assert len(applied) == len(set(applied)) > 0
