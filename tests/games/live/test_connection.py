"""Deltas and heartbeats."""

import asyncio
import json
import time
from types import SimpleNamespace

from games.live import connection
from games.live.notice import notice
from games.lobby.broadcast import lobby
from khouki_site.common.models import SiteControls
from tests.matches import advance, be_present, dealt, now_at, people, person, table_html, waiting


def test_deltas_add_up_to_the_whole_table(live):
    users = people(2)
    match = dealt(*users)
    page = live.open(match, users[0])
    for _ in range(4):
        advance(match, 1)
        live.settle()
        assert page.heard[-1] == table_html(now_at(match), 0, "en")
        assert len(page.raw[-1]) < len(page.heard[-1]) / 2


def test_a_visitor_who_arrives_costs_the_lobby_its_count_and_not_its_tables(live):
    match = waiting(host := person(), public=True)
    be_present(host, match)
    be_present(person())
    page = live.open()
    assert (match.code in page.heard[0], "2 online" in page.heard[0]) == (True, True)
    be_present(person())
    live.run(lobby.refresh())
    assert "3 online" in page.heard[1]
    assert (match.code in page.raw[1], len(page.raw[1]) < 200) == (False, True)


def test_a_page_that_sends_nothing_hears_a_heartbeat_and_a_new_notice(server):
    socket = server.socket(dealt(*people(2)))
    assert json.loads(socket.until("^{")).keys() == {"notice"}
    socket.until(SiteControls.objects.create(pk=1, notice="Closing soon").notice_marker)


def test_only_a_silent_socket_gets_a_heartbeat_and_a_quiet_page_seldom(monkeypatch):
    heard = []

    def page(name, silent_for, *, is_quiet=False, notice_marker=notice.marker):
        async def send_text(text):
            heard.append(name)

        sent_at = time.monotonic() - silent_for
        return SimpleNamespace(
            send_text=send_text,
            last_sent_at=sent_at,
            is_quiet=is_quiet,
            notice_marker=notice_marker,
        )

    pages = [
        page("hearing moves", 2),
        page("still table", 6),
        page("hidden", 20, is_quiet=True),
        page("long hidden", 31, is_quiet=True),
        page("old notice", 0, notice_marker="before"),
    ]
    monkeypatch.setattr(connection, "accepted", pages)
    asyncio.run(connection.send_heartbeats())
    assert heard == ["still table", "long hidden", "old notice"]
