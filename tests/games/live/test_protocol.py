"""What today's pages get on their sockets, and what those of release 1.0.0 still do."""

import asyncio
import json
import time
from types import SimpleNamespace

from games.live import consumers
from games.live.notice import notice
from khouki_site.common.models import SiteControls
from tests.deltas import Decoder
from tests.matches import advance, dealt, people, person, waiting


def table_in(html):
    return html[html.index('<div id="table"') :]


def test_deltas_add_up_to_the_very_table_that_an_old_page_is_sent_whole(server):
    users = people(2)
    match, decode = dealt(*users), Decoder()
    new, old = server.socket(match, users[0], query="?protocol=2"), server.socket(match, users[0])
    for move in range(4):
        assert table_in(decode(new.until("^[+=]"))) == table_in(old.table_at(move))
        advance(match, 1)


def test_a_visitor_who_arrives_costs_the_lobby_its_count_and_not_its_tables(server):
    host = person()
    match, decode = waiting(host, public=True), Decoder()
    at_table, lobby = server.socket(match, host), server.socket(query="?protocol=2")
    html = ""
    while not (match.code in html and "2 online" in html):
        html = decode(lobby.until("^[+=]"))
    newcomer = server.socket()
    delta = lobby.until("^[+=]")
    assert ("3 online" in decode(delta), match.code in delta, len(delta) < 200) == (
        True,
        False,
        True,
    )
    for socket in (at_table, newcomer):
        socket.close()


def test_a_page_that_sends_nothing_hears_a_heartbeat_and_a_new_notice(server):
    socket = server.socket(dealt(*people(2)), query="?protocol=2")
    assert json.loads(socket.until("^{")).keys() == {"notice"}
    socket.until(SiteControls.objects.create(pk=1, notice="Closing soon").notice_stamp)


def test_only_a_silent_socket_gets_a_heartbeat_and_a_quiet_page_seldom(monkeypatch):
    heard = []

    def page(name, silent_for, *, is_quiet=False, notice_stamp=notice.stamp):
        async def say(text):
            heard.append(name)

        said_at = time.monotonic() - silent_for
        return SimpleNamespace(
            say=say, said_at=said_at, is_quiet=is_quiet, notice_stamp=notice_stamp
        )

    pages = [
        page("hearing moves", 2),
        page("still table", 6),
        page("hidden", 20, is_quiet=True),
        page("long hidden", 31, is_quiet=True),
        page("old notice", 0, notice_stamp="before"),
    ]
    monkeypatch.setattr(consumers, "_expecting_heartbeats", pages)
    asyncio.run(consumers.send_heartbeats())
    assert heard == ["still table", "long hidden", "old notice"]
