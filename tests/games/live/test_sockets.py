import json

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from games.models import Match
from games.rules import move_to_json
from tests.live import losing_messages
from tests.matches import dealt, idle_move, now_at, people, person, step, waiting
from tests.servers import eventually


def closing_code(socket):
    with pytest.raises(ConnectionClosed) as closed:
        socket.until("never said")
    return closed.value.rcvd and closed.value.rcvd.code


def test_a_move_reaches_the_other_seat_by_its_group_message(serve):
    server, users = serve(DJANGO_SETTINGS_MODULE="tests.games.live.site_without_a_sweep"), people(2)
    match = dealt(*users)
    first, second = (server.socket(match, user) for user in users)
    second.until('data-away=""')  # From here on, only the move can make it read the match again.
    first.send({"number": 0, "move": move_to_json(idle_move(match))})
    assert second.table_at(1).count("data-card=") == 3


def test_a_flood_or_a_huge_message_closes_the_socket(server):
    match = dealt(*people(2))
    flooder, hoarder = server.socket(match), server.socket(match)
    try:
        for _ in range(2000):
            flooder.send({"ping": 0})
    except ConnectionClosed:
        pass
    assert closing_code(flooder) == 4002
    hoarder.send("x" * 200_000)
    assert closing_code(hoarder) in (1009, None)
    assert "now" in json.loads(ping(server.socket(match)))


def ping(socket):
    socket.send({"ping": 0})
    return socket.until('^{"now"')


def test_another_origin_cannot_open_a_socket_and_neither_can_a_wrong_code(server):
    match = dealt(*people(2))
    for origin in (
        "https://example.com",
        f"http://127.0.0.1:{server.port + 1}",
        "null",
        "http://[",
    ):
        for room in (match, None):
            with pytest.raises(InvalidStatus):
                server.socket(room, origin=origin)
    for path in ("/m/nosuchtable/", "/t/nosuchone/", "/nowhere/"):
        with pytest.raises(InvalidStatus):
            server.socket(path=path)


def test_a_change_whose_message_was_lost_still_arrives(server):
    match = dealt(*people(2))
    socket = server.socket(match)
    socket.until("</svg>1<")  # Its own arrival makes it read the match, with any new move.
    with losing_messages():
        step(match)
    assert "data-play=" in socket.table_at(1)


@pytest.mark.cluster
def test_a_page_that_comes_from_a_dead_worker_is_not_shown_an_older_table(server):
    match = dealt(*people(2))
    server.socket(match).table_at(0)
    for moves in range(1, 4):  # A sweep may come first once, but not every time.
        with losing_messages():
            step(match)
        assert f'data-move="{moves}"' in server.socket(match).until("data-move=")


def test_others_see_who_is_disconnected_and_how_many_watch(server):
    users = people(2)
    match = dealt(*users)
    first, second = (server.socket(match, user) for user in users)
    first.until('data-away=""')
    spectators = [server.socket(match), server.socket(match, person())]
    first.until(r'data-away="">.*</svg>2<')
    for socket in (second, *spectators):
        socket.close()
    first.until('data-away="1"></p>')
    assert not now_at(match).seats[1].has_left


def test_the_lobby_shows_a_public_table_while_its_host_is_there(server):
    host = person()
    lobby, match = server.socket(), waiting(host, public=True)
    at_table = server.socket(match, host)
    lobby.until(match.code)
    at_table.close()
    lobby.until(" hidden>")  # The lobby has nothing left to list.
    assert now_at(match).match.is_waiting


def test_the_timekeeper_serves_bots_and_clocks_with_nobody_connected(server):
    match = dealt(*people(2), bots=1, clock=15)
    step(match)
    Match.objects.update(deadline=match.created_at, version=now_at(match).match.version + 1)
    eventually(lambda: now_at(match).match.move_count == 3)
    assert now_at(match).moved_by == ("", "clock", "")
