"""A service's message reaches the right consumers through the channel layer, with no sweep."""

from unittest.mock import patch

import pytest

from accounts import services as accounts
from games.chat import services as chat
from games.live import connection, pages
from games.live.tables import LiveTable
from games.lobby.broadcast import lobby
from games.matches import presence, snapshots, turns
from games.matches.changes import changing
from games.matches.presence import Attendance
from games.table import states, updates
from games.tournaments import broadcast
from khouki_site.common import groups
from tests.games.tournaments.evenings import joined, opened
from tests.live import losing_messages
from tests.matches import dealt, now_at, people, person, step, waiting


def arrive_on_another_process(match, user):
    presence.sign_on(worker="other")
    presence.report(worker="other", places={match.pk: Attendance(frozenset([user.pk]))})


@pytest.mark.parametrize("made_here", [True, False])
def test_a_move_is_shown_at_its_own_table_only(live, made_here):
    match, other = dealt(*people(2)), dealt(*people(2))
    page, elsewhere = live.open(match), live.open(other)
    step(match)
    if not made_here:
        snapshots.forget_all()
    live.settle()
    assert (page.saw("data-move"), elsewhere.saw("data-move")) == (["0", "1"], ["0"])


def test_a_move_from_another_process_is_shown_though_this_one_has_an_older_snapshot(live):
    match = dealt(*people(2))
    page, older = live.open(match), now_at(match)
    step(match)
    snapshots.cache(older)
    live.settle()
    assert page.saw("data-move") == ["0", "1"]


@pytest.mark.parametrize("made_here", [True, False])
def test_a_move_is_shown_without_a_query(live, settings, monkeypatch, made_here):
    settings.REDIS_URL = "" if made_here else "redis://unused"
    sara, nima = people(2)
    match = dealt(sara, nima, clock=30)
    page, older = live.open(match, nima), now_at(match)
    step(match)
    snapshots.forget_all()
    *_, as_stored = updates.fragments(states.load(now_at(match).match), nima, "en")
    if not made_here:
        snapshots.cache(older)
    monkeypatch.setattr(states, "load_many", None)
    live.settle()
    assert page.heard[1:] == [str(as_stored)]


@pytest.mark.parametrize("missed", ["a move", "a change of seat"])
def test_a_relayed_move_is_not_enough_when_more_has_changed(live, settings, missed):
    settings.REDIS_URL = "redis://unused"
    match = dealt(*people(2))
    live.open(match)
    older = now_at(match)
    if missed == "a move":
        with losing_messages():
            step(match)
        step(match)
    else:
        with changing(match.pk) as change:
            change.set_seat(change.on_turn, timeouts=1)
            turns.add_bot_move(change)
    stored = now_at(match)
    snapshots.cache(older)
    live.settle()
    [table] = pages.shown(LiveTable)
    assert table.state.snapshot.view(0) == stored.view(0)
    assert table.state.snapshot.seats[0].timeouts == stored.seats[0].timeouts


def test_a_chat_line_reaches_the_players(live):
    sara, nima = people(2)
    match = dealt(sara, nima)
    page = live.open(match, sara)
    chat.say_phrase(place=match, user=nima, phrase="hello")
    live.settle()
    assert page.saw("data-stamp-chat") == ["0", "1"]


def test_an_arrival_is_shown_to_all_the_viewers_after_one_read(live):
    sara, nima = people(2)
    match = dealt(sara, nima)
    viewers = [live.open(match) for _ in range(5)]
    arrive_on_another_process(match, sara)
    with patch.object(states, "load_many", wraps=states.load_many) as read:
        live.settle()
    assert [page.saw("data-away") for page in viewers] == [["0 1", "1"]] * 5
    assert read.call_count == 1


def test_a_change_of_account_reaches_that_users_pages_only(live):
    sara, nima = people(2)
    match = dealt(sara, nima)
    viewers = [live.open(match, sara), live.open(user=sara), live.open(match, nima)]
    accounts.refresh_pages(sara)
    live.settle()
    assert [len(page.saw("data-stamp-account")) for page in viewers] == [2, 2, 1]


def test_a_new_table_reaches_the_lobby(live):
    page, host = live.open(), person()
    match = waiting(host, public=True)
    arrive_on_another_process(match, host)
    live.run(lobby.refresh())
    assert [match.code in update for update in page.heard] == [False, True]


def test_a_new_player_reaches_their_own_tournament_only(live):
    tournament, other = opened(), opened()
    page, elsewhere = live.open(tournament), live.open(other)
    joined(tournament, person("Sara"))
    live.run(broadcast.refresh())
    assert (["Sara" in update for update in page.heard], len(elsewhere.heard)) == ([False, True], 1)


def test_a_lobby_or_tournament_that_has_not_changed_wakes_no_consumer(live):
    live.open()
    live.open(opened())
    groups.layer().sent.clear()
    live.run(lobby.refresh())
    live.run(broadcast.refresh())
    assert groups.layer().sent == []


def test_a_move_stored_while_a_socket_opens_is_in_its_first_table(live, monkeypatch):
    match = dealt(*people(2))
    late = states.load(now_at(match).match)
    step(match)
    monkeypatch.setattr(states, "load_by_code", lambda code: late)
    assert live.open(match).saw("data-move") == ["1"]


@pytest.mark.parametrize("crashes", [False, True])
def test_a_page_that_has_gone_leaves_nothing_behind(live, crashes):
    sara, nima = people(2)
    match = dealt(sara, nima)
    page = live.open(match, sara)
    if crashes:
        with patch.object(updates, "fragments", side_effect=RuntimeError):
            step(match)
            live.settle()
        assert isinstance(page.socket.future.exception(), RuntimeError)
    else:
        page.close()
    assert (groups.layer()._groups, pages.open_pages, connection.accepted) == ({}, set(), set())
    assert pages.shown(LiveTable) == []
