import json
from unittest.mock import patch

import pytest
from django.test import Client
from websockets.exceptions import ConnectionClosed, InvalidStatus

from accounts import services as accounts
from games.matches import tables
from games.models import Match, StoredMove
from games.rules import move_to_json
from tests.matches import dealt, idle_move, now_at, people, person, step, waiting
from tests.servers import eventually


def closing_code(socket):
    with pytest.raises(ConnectionClosed) as closed:
        socket.until("never said")
    return closed.value.rcvd and closed.value.rcvd.code


def test_a_move_reaches_everyone_each_in_their_language_with_their_own_hand(server):
    users = people(2)
    match = dealt(*users)
    sockets = [server.socket(match, users[0]), server.socket(match, users[1], language="fa")]
    sockets.append(server.socket(match))
    for socket in sockets:
        socket.table_at(0)

    sockets[0].send({"number": 0, "move": move_to_json(idle_move(match))})

    mover, next_up, spectator = (socket.table_at(1) for socket in sockets)
    assert StoredMove.objects.count() == 1
    assert ("exchanged" in mover, "نوبت توست" in next_up) == (True, True)
    assert [update.count("data-card=") for update in (mover, next_up, spectator)] == [3, 3, 0]
    assert ["data-playable" in update for update in (mover, spectator)] == [False, False]


def test_a_bad_move_gets_its_reason_and_the_present_table(server):
    users = people(2)
    match = dealt(*users)
    first, second, spectator = (server.socket(match, user) for user in [*users, None])
    fine = move_to_json(idle_move(match))
    for socket, message, reason in [
        (second, {"number": 0, "move": fine}, "not your turn"),
        (spectator, {"number": 0, "move": fine}, "no seat"),
        (first, {"number": 7, "move": fine}, "moved on"),
        (first, {"number": 0, "move": {"play": "mud", "target": [1, 0]}}, "That card"),
        (first, {"number": 0, "move": {"play": "storm"}}, "not a move"),
        (first, {"number": False, "move": fine}, "not a move"),
        (first, {"number": 0, "move": fine, "padding": "x" * 2000}, "not a move"),
        (first, "[" * 1020, "not a move"),
        (first, "[]", "not a move"),
        (first, b"\xff", "not a move"),
    ]:
        socket.send(message)
        assert reason in socket.until('id="refusal"')
        socket.table_at(0)
    assert now_at(match).match.version == match.version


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
    return socket.until("^{")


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
    with pytest.raises(InvalidStatus):
        server.socket(Match(code="nosuchtable"))


def test_a_change_that_was_never_announced_still_arrives(server):
    match = dealt(*people(2))
    socket = server.socket(match)
    socket.until("</svg>1<")  # Its own arrival is announced, which would bring the move along.
    with patch("khouki_site.common.announcements._publish") as lost:
        step(match)
    lost.assert_called()
    assert "data-play=" in socket.table_at(1)


@pytest.mark.cluster
def test_a_page_that_comes_from_a_dead_worker_is_not_shown_an_older_table(server):
    match = dealt(*people(2))
    server.socket(match).table_at(0)  # This keeps the room open.
    for moves in range(1, 4):  # A sweep may come first once, but not every time.
        with patch("khouki_site.common.announcements._publish"):
            step(match)
        assert f'data-move="{moves}"' in server.socket(match).until("data-move=")


def test_the_seat_is_found_again_at_every_version(server):
    host, friend = people(2)
    match = waiting(host)
    socket = server.socket(match, friend)
    assert 'data-me=""' in socket.table_at(0)
    tables.join(match_id=match.pk, user=friend)
    tables.start(match_id=match.pk, user=host)
    assert socket.until('data-state="playing"').count("data-card=") == 3


def test_signing_out_closes_that_browsers_socket_and_a_new_password_all_of_them(server):
    users = people(2)
    match, browser = dealt(*users), Client()
    browser.force_login(users[0])
    here = server.socket(match, session=browser.cookies["sessionid"].value)
    elsewhere = server.socket(match, users[0])
    here.table_at(0)

    browser.post("/accounts/logout/")
    assert closing_code(here) == 4001
    assert ping(elsewhere)

    accounts.change_password(user=users[0], password="a-new-puddle")
    assert closing_code(elsewhere) == 4001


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
    lobby.until("No table is waiting")
    assert now_at(match).match.is_waiting


def test_the_timekeeper_serves_bots_and_clocks_with_nobody_connected(server):
    match = dealt(*people(2), bots=1, clock=15)
    step(match)
    Match.objects.update(deadline=match.created_at, version=now_at(match).match.version + 1)
    eventually(lambda: now_at(match).match.move_count == 3)
    assert now_at(match).moved_by == ("", "clock", "")
