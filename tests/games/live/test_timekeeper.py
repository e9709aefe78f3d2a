import asyncio
from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from games.live.timekeeper import Timekeeper
from games.matches import snapshots
from games.models import Match, Seed
from tests.matches import dealt, people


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

    asyncio.run(Timekeeper().keep_time())

    assert [match.moves.count() for match in (broken, sound)] == [0, 1]
    assert f"deadline of match {broken.pk}" in caplog.text
