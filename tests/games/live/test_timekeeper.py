import asyncio
from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from games.live.timekeeper import Timekeeper
from games.live.visits import Visits
from games.matches import clocks, presence, snapshots
from games.models import Match, Seed
from games.play.urls import TABLE_PATHS
from tests.matches import dealt, people, person, step


@pytest.mark.django_db(transaction=True)
def test_one_broken_match_stops_no_other_clock(caplog, settings):
    settings.BOT_PAUSE = 0
    broken, sound = (dealt(*people(2), clock=15) for _ in range(2))
    Seed.objects.filter(match=broken).delete()
    snapshots.forget_all()
    for match, overdue in [(broken, 2), (sound, 1)]:
        Match.objects.filter(pk=match.pk).update(
            deadline=timezone.now() - timedelta(seconds=overdue), version=F("version") + 1
        )

    asyncio.run(Timekeeper(TABLE_PATHS).keep_time())

    assert [match.moves.count() for match in (broken, sound)] == [0, 1]
    assert f"deadline of match {broken.pk}" in caplog.text


@pytest.mark.django_db(transaction=True)
def test_bots_that_are_quicker_than_its_interval_do_not_wait_for_the_next(settings, time_machine):
    settings.BOT_PAUSE = 0
    time_machine.move_to(timezone.now(), tick=False)
    step(match := dealt(person(), bots=3))

    asyncio.run(Timekeeper(TABLE_PATHS).keep_time())

    assert match.moves.count() == 4


@pytest.mark.cluster
@pytest.mark.django_db(transaction=True)
def test_a_process_leaves_anothers_deadlines_alone_until_they_are_neglected(
    settings, monkeypatch, time_machine
):
    settings.BOT_PAUSE = 0
    time_machine.move_to(timezone.now(), tick=False)
    matches, visits = [dealt(*people(2), clock=15) for _ in range(4)], Visits()
    monkeypatch.setattr("games.live.timekeeper.visits", visits)
    time_machine.shift(15)
    presence.sign_on(worker="another")
    asyncio.run(visits.report())

    def served():
        asyncio.run(Timekeeper(TABLE_PATHS).keep_time())
        return sum(match.moves.count() for match in matches)

    assert served() == 2
    time_machine.shift(clocks.TAKEN_OVER_AFTER * 1.5)
    assert served() == 4
