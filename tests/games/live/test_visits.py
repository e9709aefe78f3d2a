import asyncio
from unittest.mock import patch

import pytest
from django.db import OperationalError

from games.live.pages import OpenPage
from games.live.tables import LiveTable
from games.live.visits import Visits
from games.matches import presence
from games.table import states
from tests.matches import person, waiting


@pytest.mark.django_db(transaction=True)
def test_an_arrival_that_could_not_be_stored_is_in_the_next_report():
    user, visits = person(), Visits()
    match = waiting(user)
    visits.track_presence(OpenPage(user, LiveTable(states.load(match))))
    away = patch.object(presence, "report", side_effect=OperationalError)
    with away, pytest.raises(OperationalError):
        asyncio.run(visits.report())

    asyncio.run(visits.report())

    assert presence.attendance_at([match.pk])[match.pk].users == {user.pk}
