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
from games.friends import invitations, kept_seats
from games.friends.models import Invitation
from games.inbox.user_data import InboxData
from games.live import consumers
from games.lobby.broadcast import Lobby
from games.lobby.quick_match import pairing, queue
from games.matches import snapshots
from games.models import Match, StoredMove, Ticket
from games.tournaments import broadcast, fragments
from khouki_site.common.isolation import isolated
from khouki_site.common.refusals import Busy
from tests.friends import befriend
from tests.games.live.test_hub import Viewer, process  # noqa: F401
from tests.games.tournaments.evenings import joined, opened
from tests.matches import dealt, people, person, step

pytestmark = pytest.mark.django_db(transaction=True)


async def fail(*arguments):
    raise RuntimeError("This page is broken")


def break_every_other(viewers):
    """Returns the others. Sets have no order, so some of these come after a broken one."""
    for viewer in viewers[::2]:
        viewer.show = viewer.check_account = fail
    return viewers[1::2]


def failing_once(function):
    calls = []

    def wrapper(*arguments, **more):
        calls.append(arguments)
        if len(calls) == 1:
            raise RuntimeError("This one is broken")
        return function(*arguments, **more)

    return wrapper


def test_a_move_reaches_the_other_pages_of_its_table(process, caplog):  # noqa: F811
    match = dealt(*people(2))
    sound = break_every_other([process.open_page(match) for _ in range(20)])
    step(match)
    process.hear("match")
    assert all(viewer.saw("data-move") == ["0", "1"] for viewer in sound)
    assert "This page is broken" in caplog.text


def test_a_match_that_cannot_be_read_stops_no_other_table(process):  # noqa: F811
    matches = [dealt(*people(2)) for _ in range(2)]
    _broken, sound = (process.open_page(match) for match in matches)
    for match in matches:
        step(match)
    StoredMove.objects.filter(match=matches[0]).update(move={})
    snapshots.forget_all()
    process.hear("match")
    assert sound.saw("data-move") == ["0", "1"]


def test_the_sweep_checks_the_other_pages_of_an_account(process):  # noqa: F811
    match = dealt(user := person(), person())
    sound = break_every_other([process.open_page(match, user) for _ in range(20)])
    accounts.recheck_sessions(user)
    process.sweep()
    assert all(viewer.account_checks == 1 for viewer in sound)


def test_the_lobby_reaches_the_other_home_pages():
    lobby, viewers = Lobby(), [Viewer(None) for _ in range(20)]
    lobby.viewers.update(viewers)
    sound = break_every_other(viewers)
    asyncio.run(lobby.refresh())
    assert all(viewer.shown for viewer in sound)


def test_a_tournament_reaches_its_other_pages_and_stops_no_other_tournament(monkeypatch):
    monkeypatch.setattr(broadcast, "_audiences", {})
    viewers = []
    for tournament in (opened(), opened()):
        page = fragments.Page(tournament.code, False, "en")
        viewers = [Viewer(None) for _ in range(4)]
        broadcast.audience_of(page).viewers |= dict.fromkeys(viewers, fragments.render(page))
        joined(tournament, person(f"Sara {tournament.pk}"))
    sound = break_every_other(viewers)
    monkeypatch.setattr(fragments, "render", failing_once(fragments.render))
    asyncio.run(broadcast.refresh())
    assert all("Sara" in viewer.shown[0] for viewer in sound)


def test_a_socket_that_cannot_send_is_closed_and_the_others_get_their_heartbeats(monkeypatch):
    def page(send):
        async def base_send(message):
            sent.append((consumer, message["type"]))
            await send(message)

        consumer = consumers.PageConsumer()
        vars(consumer).update(sent=0, read=0, closing=False, is_quiet=False, base_send=base_send)
        vars(consumer).update(said_at=float("-inf"), notice_stamp="", scope={"path": "/ws/"})
        return consumer

    sent = []
    broken, sound = page(fail), page(asyncio.Queue().put)
    monkeypatch.setattr(consumers, "_expecting_heartbeats", [broken, sound])
    asyncio.run(consumers.send_heartbeats())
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
        invitations.invite_to_new_table(host=host, player=befriend(host))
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
