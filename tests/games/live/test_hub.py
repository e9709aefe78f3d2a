"""The hub without its loops: it hears and sweeps only when told, so neither can hide the other."""

import asyncio
import math
import re
from datetime import timedelta

import pytest
from django.utils import timezone

from accounts import services as accounts
from games.chat import services as chat
from games.live.hub import Hub
from games.live.visits import visits
from games.lobby import broadcast
from games.matches import presence, snapshots, turns
from games.matches.changes import changing
from games.models import Match
from games.table import scenes, updates
from khouki_site.common import announcements
from tests.matches import dealt, now_at, people, person, step, waiting


class Viewer:
    language = "en"

    def __init__(self, user):
        self.user, self.shown, self.account_checks = user, [], 0

    async def show(self, fragments):
        self.shown.append("".join(fragments))

    async def check_account(self):
        self.account_checks += 1

    def saw(self, attribute):
        """The attribute's value in each update, in order."""
        return [re.search(f'{attribute}="(.*?)"', update)[1] for update in self.shown]


class Process:
    """A hub, its event loop, and the announcements that have yet to reach it."""

    def __init__(self, runner):
        self.hub, self.runner, self.announced = Hub(), runner, []

    def run(self, work):
        """Run it, and all the tasks that it starts."""

        async def to_the_end():
            await work
            while tasks := asyncio.all_tasks() - {asyncio.current_task()}:
                await asyncio.gather(*tasks)

        self.runner.run(to_the_end())

    def open_page(self, match, user=None, scene=None):
        viewer = Viewer(user)
        if user:
            self.hub.follow(viewer, user.pk)
        self.run(self.hub.enter(viewer, scene or scene_of(match)))
        return viewer

    def hear(self, topic):
        async def deliver():
            for announcement in self.announced:
                if announcement["topic"] == topic:
                    self.hub.hear(announcement)

        self.run(deliver())
        self.announced.clear()

    def sweep(self):
        self.run(self.hub.sweep())


def scene_of(match):
    return scenes.scene_of(now_at(match).match)


@pytest.fixture
def process(transactional_db, monkeypatch):
    with asyncio.Runner() as runner:
        process = Process(runner)
        monkeypatch.setattr(announcements, "_publish", process.announced.append)
        yield process


@pytest.mark.parametrize("made_here", [True, False])
def test_an_announced_move_is_shown_at_its_own_table_only(process, made_here):
    match, other = dealt(*people(2)), dealt(*people(2))
    viewer, elsewhere = process.open_page(match), process.open_page(other)
    step(match)
    if not made_here:
        snapshots.forget_all()

    process.hear("match")

    assert (viewer.saw("data-move"), elsewhere.saw("data-move")) == (["0", "1"], ["0"])


def test_a_move_from_another_process_is_shown_though_this_one_remembers_an_older_table(process):
    match = dealt(*people(2))
    viewer, older = process.open_page(match), now_at(match)
    step(match)
    snapshots.remember(older)
    process.hear("match")
    assert viewer.saw("data-move") == ["0", "1"]


def test_a_move_from_another_process_is_shown_without_reading(process, settings, monkeypatch):
    settings.REDIS_URL = "redis://unused"
    sara, nima = people(2)
    match = dealt(sara, nima, clock=30)
    viewer, older = process.open_page(match, nima), now_at(match)
    step(match)
    snapshots.forget_all()
    as_stored = updates.fragments(scene_of(match), nima, "en")
    snapshots.remember(older)
    monkeypatch.setattr(scenes, "scenes_of", None)

    process.hear("match")

    assert viewer.shown[1:] == ["".join(as_stored)]


@pytest.mark.parametrize("missed", ["a move", "a change of seat"])
def test_a_relayed_move_is_not_enough_when_more_has_changed(process, settings, missed):
    settings.REDIS_URL = "redis://unused"
    match = dealt(*people(2))
    process.open_page(match)
    older = now_at(match)
    process.announced.clear()
    if missed == "a move":
        step(match)
        process.announced.clear()
        step(match)
    else:
        with changing(match.pk) as change:
            change.set_seat(change.on_turn, timeouts=1)
            turns.add_bot_move(change)
    stored = now_at(match)
    snapshots.remember(older)

    process.hear("match")

    shown = process.hub.rooms[match.pk].scene.snapshot
    assert shown.view(0) == stored.view(0)
    assert shown.seats[0].timeouts == stored.seats[0].timeouts


def test_an_announced_chat_line_reaches_the_players(process):
    sara, nima = people(2)
    match = dealt(sara, nima)
    viewer = process.open_page(match, sara)
    chat.say_phrase(match=match, user=nima, phrase="hello")
    process.hear("room")
    assert viewer.saw("data-stamp-chat") == ["0", "1"]


def test_an_announced_arrival_is_shown(process):
    sara, nima = people(2)
    match = dealt(sara, nima)
    viewer = process.open_page(match)
    presence.sign_on(worker="other")
    presence.report(worker="other", rooms={match.pk: presence.Attendance(frozenset([sara.pk]))})
    process.hear("room")
    assert viewer.saw("data-away") == ["0 1", "1"]


def test_an_announced_change_of_account_is_checked_by_that_users_pages_only(process):
    sara, nima = people(2)
    match = dealt(sara, nima)
    viewers = [process.open_page(match, user) for user in (sara, sara, nima)]
    accounts.recheck_sessions(sara)
    process.hear("user")
    assert [viewer.account_checks for viewer in viewers] == [1, 1, 0]


def test_an_announced_table_is_shown_in_the_lobby(process, monkeypatch):
    monkeypatch.setattr(broadcast, "hub", process.hub)
    monkeypatch.setattr(broadcast, "REDRAWN_AT_LEAST_EVERY", math.inf)
    lobby, viewer, host = broadcast.Lobby(), Viewer(None), person()
    process.run(lobby.enter(viewer, lobby.rendering()))
    process.run(lobby.refresh())
    match = waiting(host, public=True)
    presence.sign_on(worker="other")
    presence.report(worker="other", rooms={match.pk: presence.Attendance(frozenset([host.pk]))})
    process.run(lobby.refresh())
    assert match.code not in viewer.shown[-1]

    process.hear("lobby")
    process.run(lobby.refresh())

    assert match.code in viewer.shown[-1]


def test_a_reading_that_arrives_late_takes_nobodys_table_back(process):
    match = dealt(*people(2))
    late = scene_of(match)
    step(match)
    viewer = process.open_page(match)

    newcomer = process.open_page(match, scene=late)

    assert (viewer.saw("data-move"), newcomer.saw("data-move")) == (["1"], ["1"])


def test_a_move_that_is_both_heard_and_swept_is_shown_once(process):
    match = dealt(*people(2))
    viewer = process.open_page(match)
    step(match)
    process.sweep()
    process.hear("match")
    process.sweep()
    assert viewer.saw("data-move") == ["0", "1"]


def test_whoever_has_left_is_shown_nothing_more(process):
    sara, nima = people(2)
    match = dealt(sara, nima)
    gone, staying = process.open_page(match, sara), process.open_page(match, nima)
    process.hub.leave(gone, match.pk)
    process.hub.unfollow(gone, sara.pk)
    step(match)
    accounts.recheck_sessions(sara)

    process.hear("match")
    process.sweep()

    assert (gone.saw("data-move"), gone.account_checks) == (["0"], 0)
    assert staying.saw("data-move") == ["0", "1"]


def test_the_sweep_shows_a_move_and_a_chat_line_whose_announcements_were_lost(process, monkeypatch):
    monkeypatch.setattr("games.live.hub.ROOMS_RECHECKED", 0)  # As if other rooms' turn came first.
    sara, nima = people(2)
    match = dealt(sara, nima)
    presence.sign_on(worker=visits.worker)
    presence.report(worker=visits.worker, rooms={match.pk: presence.Attendance(strangers=1)})
    viewer = process.open_page(match, sara)
    step(match)
    process.sweep()
    chat.say_phrase(match=match, user=nima, phrase="hello")
    process.sweep()
    assert viewer.saw("data-move") == ["0", "1", "1"]
    assert viewer.saw("data-stamp-chat") == ["0", "0", "1"]


def test_the_sweep_finds_a_change_of_account_whose_announcement_was_lost(process):
    sara, nima = people(2)
    match = dealt(sara, nima)
    viewers = [process.open_page(match, user) for user in (sara, nima)]
    accounts.recheck_sessions(sara)
    process.sweep()
    assert [viewer.account_checks for viewer in viewers] == [1, 0]


def test_the_sweep_finds_a_move_from_a_machine_whose_clock_is_far_behind(process):
    match = dealt(*people(2))
    viewer = process.open_page(match)
    step(match)
    Match.objects.update(changed_at=timezone.now() - timedelta(hours=1))
    process.sweep()
    assert viewer.saw("data-move") == ["0", "1"]
