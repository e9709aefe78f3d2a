"""A real server under more than it can do at once, with tables playing all the while."""

import json
import re
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection
from threading import Barrier

import psutil
import pytest
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.templatetags.static import static

from accounts.models import User
from games.demo import drafts, filling
from games.models import Match, StoredMove
from games.puzzles.models import Answer
from games.rules import move_to_json
from khouki_site.common import lanes
from khouki_site.common.refusals import Busy, TryAgain
from khouki_site.operations.server import raise_file_limit
from tests.crowd import Crowd, logged
from tests.daemons import eventually
from tests.flood import Flood, Outcome, request
from tests.matches import PASSWORD, dealt, people, person
from tests.probes import ask, health
from tests.puzzles import days_ago, move_in
from tests.servers import Server, session_of

pytestmark = pytest.mark.timeout(900)
NO_RATE_LIMITS = {"KHOUKI_LIMIT_FACTOR": "1000000"}
MOST_THREADS = 32
REFUSED = Outcome(503, has_retry_after=True)
# `manage.py`, which also prints on SIGUSR1 how many connections are out of the pool.
REPORTING_ITS_POOL = """
import runpy, signal
def report(*_):
    from django.db import connection
    stats = connection.pool.get_stats()
    print("lent", stats["pool_size"] - stats["pool_available"], flush=True)
signal.signal(signal.SIGUSR1, report)
runpy.run_path("manage.py", run_name="__main__")
"""


@pytest.fixture
def tables(transactional_db, monkeypatch):
    """Four matches whose players only exchange cards, so that none ends."""

    def exchange(html):
        return {"exchange": re.findall(r'data-card="(\w+)"', html)[:1]}

    monkeypatch.setattr("tests.crowd.choose", exchange)
    return [dealt(*people(4), seed=seed) for seed in range(4)]


def play_a_move_each(crowd):
    crowd.up_to += 1
    crowd.reach(crowd.up_to)


@contextmanager
def playing_undisturbed(server, matches):
    """Nobody at these tables may be told to try again, or lose their socket."""
    with Crowd.at(server.url, matches, up_to=0) as crowd:
        crowd.reach(0)
        connections = [player.connections for player in crowd.players]
        yield crowd
    assert [player.connections for player in crowd.players] == connections
    told = "".join(text for player in crowd.players for text in player.told)
    assert str(Busy()) not in told
    assert str(TryAgain()) not in told


def play_until_done(crowd, futures, meanwhile=lambda: None):
    while not all(future.done() for future in futures):
        play_a_move_each(crowd)
        meanwhile()
        time.sleep(0.5)
    return [future.result() for future in futures]


@pytest.mark.cluster
def test_a_hundred_people_register_at_once_while_four_tables_play(server, tables):
    together = Barrier(100)

    def register(number):
        form = {"username": f"pupil{number}", "password1": PASSWORD, "password2": PASSWORD}
        together.wait()
        while True:
            began, http = time.monotonic(), HTTPConnection("127.0.0.1", server.port, timeout=300)
            answer = ask(server, "/accounts/register/", form, over=http)
            # A slow machine cannot make 100 hashes within the queue's limit. Only those who have
            # waited that long may be asked to send the form again.
            if answer.status != 503 or time.monotonic() - began < lanes.PASSWORDS.max_wait:
                return answer.status, "sessionid=" in str(answer.headers)

    with playing_undisturbed(server, tables) as crowd, ThreadPoolExecutor(100) as threads:
        answers = play_until_done(crowd, [threads.submit(register, n) for n in range(100)])

    assert answers == [(200, True)] * 100
    fully_hashed = f"pbkdf2_sha256${PBKDF2PasswordHasher.iterations}$"
    assert User.objects.filter(password__startswith=fully_hashed).count() == 100


def test_two_hundred_new_guests_answer_a_puzzle_at_once_while_four_tables_play(server, tables):
    question, together = days_ago(), Barrier(200)
    url = question.answer_url

    def answer(number):
        form = {"move": json.dumps(move_to_json(move_in(question, right=number < 150)))}
        together.wait()
        while True:
            began = time.monotonic()
            reply = ask(server, url, form, HX_Request="true")
            # As above: only those who have waited out the queue's limit may be turned away.
            if reply.status != 503 or time.monotonic() - began < lanes.REQUESTS.max_wait:
                return reply.status, "data-right" in reply.text

    with playing_undisturbed(server, tables) as crowd, ThreadPoolExecutor(200) as threads:
        replies = play_until_done(crowd, [threads.submit(answer, n) for n in range(200)])

    assert replies == [(200, True)] * 150 + [(200, False)] * 50
    assert (Answer.objects.count(), Answer.objects.filter(right=True).count()) == (200, 150)


@pytest.mark.cluster
def test_the_site_recovers_by_itself_after_postgresql_hangs(serve, tables, postgresql, monkeypatch):
    monkeypatch.setattr(Server, "program", [sys.executable, "-c", REPORTING_ITS_POOL])
    server = serve(**NO_RATE_LIMITS)
    with Crowd.at(server.url, tables, up_to=0) as crowd:
        play_a_move_each(crowd)
        polls = [request(f"/m/{one.code}/poll/", session=one.session) for one in crowd.players]
        with Flood(server, polls, patience=8).from_clients(30, pause=1.5) as pages:
            eventually(lambda: pages.outcomes[Outcome(200)] > 30, 60)
            with postgresql.hanging():
                crowd.up_to += 1
                end = time.monotonic() + 25
                down = dict.fromkeys(["status", "database", "timekeeper"], "down")
                while time.monotonic() < end:
                    assert health(server) == (503, down | {"redis": "ok"})
                assert {player.moves for player in crowd.players} == {1}
                served = pages.outcomes[Outcome(200)]

            eventually(lambda: health(server)[0] == 200, 90)
            eventually(lambda: pages.outcomes[Outcome(200)] > served + 30, 90)
            play_a_move_each(crowd)

    assert set(pages.outcomes) == {Outcome(200), REFUSED, Outcome("TimeoutError")}
    for player in crowd.players:
        assert player.shown == set(logged(Match.objects.get(code=player.code)))

    def every_connection_is_back():
        server.process.send_signal(signal.SIGUSR1)
        return "lent 0\n" in server.log

    eventually(every_connection_is_back, 60)


@pytest.mark.cluster
def test_twenty_downloads_starve_nobody_and_arrive_whole(serve, transactional_db, request):
    ann = person()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(drafts, "GAMES_A_SIZE", 1)
        filling.fill(players=1, matches=60, including=[ann])
    assert ann.seats.count() >= 50
    server, tables = serve(**NO_RATE_LIMITS), request.getfixturevalue("tables")
    session, begun = session_of(ann), Barrier(21, timeout=120)
    alone = ask(server, "/replays/mine.jsonl", session=session, language="fa").text
    assert len([json.loads(line) for line in alone.splitlines()]) == ann.seats.count()

    def download():
        http = HTTPConnection("127.0.0.1", server.port, timeout=300)
        http.request("GET", "/replays/mine.jsonl", headers={"Cookie": f"sessionid={session}"})
        with http.getresponse() as response:
            begun.wait()
            return response.read().decode()

    def others_are_served():
        paths = ["/", "/healthz", f"/m/{tables[0].code}/poll/"]
        assert [ask(server, path, session=session).status for path in paths] == [200] * 3

    with playing_undisturbed(server, tables) as crowd, ThreadPoolExecutor(20) as threads:
        downloads = [threads.submit(download) for _ in range(20)]
        begun.wait()
        assert play_until_done(crowd, downloads, others_are_served) == [alone] * 20
        assert crowd.up_to > 0


def test_pages_that_never_back_off_all_come_back_after_a_restart(serve):
    raise_file_limit()
    server = serve()
    matches = [dealt(*people(4), seed=seed) for seed in range(40)]
    with Crowd.at(server.url, matches, up_to=0, open_timeout=8) as crowd:
        crowd.reach(0)
        polls = [request(f"/m/{one.code}/poll/", session=one.session) for one in crowd.players]
        server.kill()
        before, threads = [player.connections for player in crowd.players], set()

        def all_are_back():
            threads.add(psutil.Process(server.process.pid).num_threads())
            pairs = zip(crowd.players, before, strict=True)
            return all(player.connections > earlier for player, earlier in pairs)

        with Flood(server, polls, patience=8).from_clients(len(polls), pause=1.5) as pages:
            server.start()
            crowd.until(all_are_back)
            play_a_move_each(crowd)

    assert max(threads) <= MOST_THREADS
    assert {outcome.status for outcome in pages.outcomes} & {429, 500} == set()


def test_under_five_times_what_it_can_serve_play_goes_on_and_it_recovers(serve, tables):
    raise_file_limit()
    server = serve(**NO_RATE_LIMITS)
    process, session = psutil.Process(server.process.pid), session_of(person())
    with_bots = dealt(person(), bots=2)
    mix = [
        request("/", session=session),
        request(tables[0].get_absolute_url()),
        request("/leaderboard/"),
        request("/accounts/switch/", {"theme": "dark"}, session=session),
        request("/play/bot/", {}),
        request(static("art/icon-192.png")),
    ]
    with Flood(server, mix).from_clients(1) as warming_up:
        eventually(lambda: warming_up.outcomes.total() > 2 * len(mix), 60)
    began = time.monotonic()
    with Flood(server, mix).from_clients(8) as measuring:
        time.sleep(4)
    serves = measuring.outcomes.total() / (time.monotonic() - began)
    assert set(measuring.outcomes) == {Outcome(200), Outcome(302)}
    memory_before, peak = process.memory_info().rss, 0

    with (
        playing_undisturbed(server, [*tables, with_bots]) as crowd,
        Flood(server, mix).at_rate(5 * serves) as flood,
    ):
        eventually(lambda: flood.outcomes[REFUSED], 120)
        # Several queues' worth must be turned away, which an unbounded server would have kept.
        while crowd.up_to < 6 or flood.outcomes[REFUSED] < 30 * serves:
            play_a_move_each(crowd)
            assert health(server)[0] == 200
            assert process.num_threads() <= MOST_THREADS
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.5)

    assert set(flood.outcomes) == {Outcome(200), Outcome(302), REFUSED}
    assert peak - memory_before < 150 * 2**20
    assert StoredMove.objects.filter(match=with_bots, seat__gt=0).count() >= 4
    with Flood(server, mix).from_clients(4) as afterwards:
        eventually(lambda: afterwards.outcomes.total() > 5 * len(mix), 60)
    assert set(afterwards.outcomes) == {Outcome(200), Outcome(302)}
    assert health(server)[0] == 200
