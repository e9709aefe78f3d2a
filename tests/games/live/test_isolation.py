"""In every loop over pages, matches or tournaments, one failure leaves the others served."""

import asyncio
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.db import OperationalError
from django.utils import timezone

from accounts import services as accounts
from accounts import user_data
from accounts.models import User
from games.friends import kept_seats
from games.friends.models import Invitation
from games.inbox.user_data import InboxData
from games.live import connection
from games.lobby.broadcast import lobby
from games.lobby.quick_match import pairing, queue
from games.matches import snapshots
from games.models import Match, StoredMove, Ticket
from games.tournaments import broadcast, fragments
from khouki_site.common.isolation import isolated
from khouki_site.common.refusals import Busy
from tests.friends import befriend, invited_to_a_table
from tests.games.tournaments.evenings import joined, opened
from tests.live import losing_messages
from tests.matches import be_present, dealt, people, person, step

pytestmark = pytest.mark.django_db(transaction=True)


async def fail(*arguments):
    raise RuntimeError("This page is broken")


def break_every_other(pages):
    """Make the consumers of these new pages fail at their next update, and return the others."""
    consumers = sorted(connection.accepted, key=lambda consumer: consumer.last_sent_at)
    for consumer in consumers[-len(pages) :: 2]:
        consumer.update = fail
    return pages[1::2]


def failing_once(function):
    calls = []

    def wrapper(*arguments, **more):
        calls.append(arguments)
        if len(calls) == 1:
            raise RuntimeError("This one is broken")
        return function(*arguments, **more)

    return wrapper


def test_a_move_reaches_the_other_pages_of_its_table(live):
    match = dealt(*people(2))
    sound = break_every_other(pages := [live.open(match) for _ in range(20)])
    step(match)
    live.settle()
    assert all(page.saw("data-move") == ["0", "1"] for page in sound)
    assert "This page is broken" in str(pages[0].socket.future.exception())  # Daphne logs it.


def test_a_match_that_cannot_be_read_stops_no_other_table(live):
    matches = [dealt(*people(2)) for _ in range(2)]
    _broken, sound = (live.open(match) for match in matches)
    for match in matches:
        step(match)
    StoredMove.objects.filter(match=matches[0]).update(move={})
    snapshots.forget_all()
    live.settle()
    assert sound.saw("data-move") == ["0", "1"]


def test_the_sweep_checks_the_other_pages_of_an_account(live):
    match = dealt(user := person(), person())
    sound = break_every_other([live.open(match, user) for _ in range(20)])
    with losing_messages():
        accounts.recheck_sessions(user)
    live.sweep()
    assert all(len(page.saw("data-stamp-account")) == 2 for page in sound)


def test_the_lobby_reaches_the_other_home_pages(live):
    sound = break_every_other([live.open() for _ in range(20)])
    be_present(person())
    be_present(person())
    live.run(lobby.refresh())
    assert all("2 online" in page.heard[-1] for page in sound)


def test_a_tournament_reaches_its_other_pages_and_stops_no_other_tournament(live, monkeypatch):
    broken, tournament, render = opened(), opened(), fragments.render
    for _ in range(10):  # Pages are kept in a set, so this tournament is likely to come first.
        live.open(broken)
    sound = break_every_other([live.open(tournament) for _ in range(4)])
    joined(tournament, person("Sara"))
    monkeypatch.setattr(
        fragments, "render", lambda page: 1 / 0 if page.code == broken.code else render(page)
    )
    live.run(broadcast.refresh())
    assert all("Sara" in page.heard[-1] for page in sound)


def test_a_socket_that_cannot_send_is_closed_and_the_others_get_their_heartbeats(monkeypatch):
    def page(send):
        async def base_send(message):
            sent.append((consumer, message["type"]))
            await send(message)

        consumer = connection.PageConnection()
        vars(consumer).update(base_send=base_send, last_sent_at=float("-inf"), scope={"path": "/"})
        return consumer

    sent = []
    broken, sound = page(fail), page(asyncio.Queue().put)
    monkeypatch.setattr(connection, "accepted", [broken, sound])
    asyncio.run(connection.send_heartbeats())
    assert sent[1:] == [(broken, "websocket.close"), (sound, "websocket.send")]


def test_the_other_quick_matches_are_seated(monkeypatch):
    for user in people(4):
        queue.search(user=user)
        queue.renew(user=user)
    monkeypatch.setattr(pairing, "deal", failing_once(pairing.deal))
    pairing.pair_waiting()
    assert Ticket.objects.exclude(match=None).count() == 2


def test_the_other_kept_seats_are_freed(monkeypatch):
    for host in people(2):
        invited_to_a_table(host, befriend(host))
    Invitation.objects.update(expires_at=timezone.now())
    monkeypatch.setattr(kept_seats, "changing", failing_once(kept_seats.changing))
    kept_seats.release_expired()
    assert sorted(Match.objects.values_list("kept_seats", flat=True)) == [0, 1]


def test_housekeeping_clears_the_other_kinds_of_row(monkeypatch):
    accounts.create_guest(date_joined=timezone.now() - timedelta(days=3))
    undeletable = SimpleNamespace(model=User)
    monkeypatch.setattr(InboxData, "expired", lambda self, now: [undeletable])
    user_data.clear_old_rows()
    assert not User.objects.exists()


@pytest.mark.parametrize("error", [Busy, OperationalError])
def test_overload_and_outages_end_the_whole_loop(error):
    with pytest.raises(error), isolated("Not logged"):
        raise error
