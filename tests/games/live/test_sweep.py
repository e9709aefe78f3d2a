"""The sweep makes up for group messages that were lost."""

from datetime import timedelta
from unittest.mock import patch

from django.utils import timezone

from accounts import services as accounts
from games.chat import services as chat
from games.live.connection import Close
from games.live.visits import visits
from games.matches import presence, snapshots
from games.models import Match
from games.table import states
from khouki_site.common import groups
from khouki_site.common.refusals import Busy
from tests.live import losing_messages
from tests.matches import dealt, people, step


def test_it_shows_a_move_and_a_chat_line(live, monkeypatch):
    monkeypatch.setattr("games.live.sweep.TABLES_RECHECKED", 0)  # As if others' turn came first.
    sara, nima = people(2)
    match = dealt(sara, nima)
    presence.sign_on(worker=visits.worker)
    presence.report(worker=visits.worker, places={match.pk: presence.Attendance(strangers=1)})
    page = live.open(match, sara)
    with losing_messages():
        step(match)
        chat.say_phrase(place=match, user=nima, phrase="hello")
    live.settle()
    assert len(page.heard) == 1
    live.sweep()
    assert (page.saw("data-move"), page.saw("data-stamp-chat")) == (["0", "1"], ["0", "1"])


def test_it_finds_a_move_from_a_machine_whose_clock_is_far_behind(live):
    match = dealt(*people(2))
    page = live.open(match)
    with losing_messages():
        step(match)
    Match.objects.update(changed_at=timezone.now() - timedelta(hours=1))
    live.sweep()
    assert page.saw("data-move") == ["0", "1"]


def test_it_sends_nothing_to_pages_that_are_up_to_date(live):
    sara, nima = people(2)
    match = dealt(sara, nima)
    page = live.open(match, sara)
    step(match)
    accounts.refresh_pages(sara)
    live.settle()
    groups.layer().sent.clear()
    live.sweep()
    assert (groups.layer().sent, page.saw("data-move")) == ([], ["0", "1"])


def test_a_move_that_is_both_sent_and_swept_is_shown_once(live):
    match = dealt(*people(2))
    page = live.open(match)
    with losing_messages():
        step(match)
    live.sweep()
    late = {"type": "match.changed", "version": now_version(match)}
    live.run(groups.layer().group_send(groups.of_match(match.pk), late))
    assert page.saw("data-move") == ["0", "1"]


def now_version(match):
    return Match.objects.get(pk=match.pk).version


def test_it_shows_a_move_that_the_server_was_too_busy_to_read(live):
    match = dealt(*people(2))
    page = live.open(match)
    step(match)
    snapshots.forget_all()
    with patch.object(states, "load_many", side_effect=Busy):
        live.settle()
    assert (page.saw("data-move"), page.close_code) == (["0"], None)
    live.sweep()
    assert page.saw("data-move") == ["0", "1"]


def test_it_closes_a_signed_out_page_however_long_the_server_is_busy(live, time_machine):
    sara, nima = people(2)
    match = dealt(sara, nima)
    viewers = [live.open(match, user) for user in (sara, nima)]
    with losing_messages():
        accounts.sign_out_everywhere(user=sara)
    time_machine.move_to(timezone.now())
    with patch("games.live.consumers.session_user", side_effect=Busy):
        for _ in range(3):
            time_machine.shift(60)
            live.sweep()
    assert viewers[0].close_code is None
    live.sweep()
    assert [page.close_code for page in viewers] == [Close.SIGNED_OUT, None]
