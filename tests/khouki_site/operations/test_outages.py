"""What players see while a real server, its disk or its database lets them down."""

import json
import signal
import socket
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from websockets.exceptions import InvalidStatus

from games.models import StoredMove
from games.rules import move_to_json
from khouki_site.operations.starting import release_database
from tests.crowd import Crowd, logged
from tests.matches import PASSWORD, dealt, now_at, people, person, sensible_move
from tests.probes import TOKEN, ask, health, metrics
from tests.servers import eventually, session_of

TRY_AGAIN = "Nothing is lost: try again"


class Table:
    """Ann is on turn, with Bob looking on."""

    def __init__(self, server):
        self.server, (self.ann, bob) = server, people(2)
        self.match = dealt(self.ann, bob)
        self.session = session_of(self.ann)
        self.anns, self.bobs = (server.socket(self.match, user) for user in (self.ann, bob))
        self.bobs.until('data-away=""')
        self.move = {"number": 0, "move": move_to_json(sensible_move(now_at(self.match)))}

    def assert_the_move_is_refused_and_not_shown(self):
        self.anns.send(self.move)
        self.anns.until(TRY_AGAIN)
        path, form = f"/m/{self.match.code}/move/", {"message": json.dumps(self.move)}
        posted = ask(self.server, path, form, session=self.session, HX_Request="true")
        assert posted.status == 503
        assert TRY_AGAIN in posted.text
        for page in (self.anns, self.bobs):
            page.send({"ping": 0})
            page.until('"now"')
            assert 'data-move="1"' not in "".join(page.heard)

    def assert_the_same_move_now_works(self):
        assert not self.match.moves.exists()
        eventually(lambda: health(self.server)[0] == 200, 60)

        def goes_through():
            self.anns.send(self.move)
            return TRY_AGAIN not in self.anns.until(f'{TRY_AGAIN}|data-move="1"')

        eventually(goes_through)
        self.bobs.table_at(1)
        assert self.match.moves.count() == 1


@pytest.mark.sqlite
def test_on_a_full_disk_players_are_told_to_try_again_and_later_can(server):
    table, process = Table(server), psutil.Process(server.process.pid)
    before = process.rlimit(psutil.RLIMIT_FSIZE)
    # The kernel now refuses to write past this point of a file. The server's log is shorter.
    process.rlimit(psutil.RLIMIT_FSIZE, (4096, before[1]))

    table.assert_the_move_is_refused_and_not_shown()
    login = ask(server, "/accounts/login/", {"username": table.ann.username, "password": PASSWORD})
    assert (login.status, TRY_AGAIN in login.text) == (503, True)
    eventually(lambda: health(server)[1]["timekeeper"] == "down", 60)

    process.rlimit(psutil.RLIMIT_FSIZE, before)
    table.assert_the_same_move_now_works()


@pytest.mark.cluster
def test_without_postgresql_players_are_told_to_try_again_and_later_can(serve, postgresql):
    server = serve(KHOUKI_METRICS_TOKEN=TOKEN)
    table = Table(server)
    postgresql.crash()

    table.assert_the_move_is_refused_and_not_shown()
    paths = ["/", "/rules/", "/admin/", table.match.get_absolute_url()]
    with ThreadPoolExecutor() as threads:
        gauges, report = threads.submit(metrics, server), threads.submit(health, server)
        opening = threads.submit(server.socket, table.match, session=table.session)
        for page in threads.map(lambda path: ask(server, path, session=table.session), paths):
            assert (page.status, TRY_AGAIN in page.text) == (503, True)
    with pytest.raises(InvalidStatus, match="503") as refusal:
        opening.result()
    assert int(refusal.value.response.headers["Retry-After"]) > 0
    assert gauges.result()["khouki_up database"] == 0
    assert report.result() == (
        503,
        {"status": "down", "database": "down", "timekeeper": "down", "redis": "ok"},
    )

    postgresql.start()
    release_database()
    table.assert_the_same_move_now_works()
    assert server.log.count("The database is away") in range(1, 5)
    assert table.match.code not in server.log


@pytest.mark.sqlite
@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM], ids=lambda sent: sent.name)
def test_a_match_with_bots_goes_on_after_the_server_ends_in_the_middle(serve, ending):
    server = serve(KHOUKI_BOT_PAUSE="3")
    match = dealt(person(), bots=2)
    with Crowd.at(server.url, [match]) as crowd:
        crowd.reach(1)  # It is a bot's turn, and nobody will be there to prompt it.
        (player,) = crowd.players
        server.process.send_signal(ending)
        assert server.process.wait(60) == (0 if ending == signal.SIGTERM else -ending)
        eventually(lambda: player.socket.close_code)
        made = match.moves.count()

        server.environment["KHOUKI_BOT_PAUSE"] = "0.02"
        server.start()
        crowd.finish()
    assert player.connections > 1
    assert player.shown <= set(logged(match))
    assert match.moves.filter(number__gt=made, seat__gt=0).exists()
    assert not match.moves.filter(by__in=StoredMove.By.values).exists()
    assert now_at(match).match.end_reason == "won"


def frame(text):
    return bytes([0x81, 0x80 | len(text), 0, 0, 0, 0]) + text.encode()


@pytest.mark.sqlite
def test_a_client_that_stops_reading_is_dropped_and_the_table_plays_on(serve):
    server = serve(KHOUKI_METRICS_TOKEN=TOKEN, KHOUKI_LIMIT_FACTOR="1000000")
    match = dealt(*people(2))
    # It keeps talking, so it is not silence that ends it. Each "?" earns it the whole table.
    chatter = frame("?") * 20
    lie = frame('{"ping": 1000000}')
    with Crowd.at(server.url, [match], up_to=0) as crowd:
        crowd.reach(0)
        for says in (chatter, chatter + lie):
            with socket.socket() as deaf:
                deaf.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
                deaf.connect(("127.0.0.1", server.port))
                deaf.sendall(
                    f"GET /ws/m/{match.code}/ HTTP/1.1\r\nHost: 127.0.0.1:{server.port}\r\n"
                    f"Origin: {server.url}\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                    f"Sec-WebSocket-Key: {'A' * 22}==\r\nSec-WebSocket-Version: 13\r\n\r\n".encode()
                )
                assert deaf.recv(12) == b"HTTP/1.1 101"
                assert metrics(server)["khouki_sockets"] == 3

                def is_cut_off(says=says):
                    try:
                        deaf.sendall(says)
                    except ConnectionError:
                        return True

                crowd.up_to += 4
                crowd.until(is_cut_off, 60)
                crowd.reach(crowd.up_to)
                crowd.until(lambda: metrics(server)["khouki_sockets"] == 2)
        assert [player.connections for player in crowd.players] == [1, 1]
    assert metrics(server)["khouki_move_seconds_count"] >= 8
