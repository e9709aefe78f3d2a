import asyncio
from unittest.mock import patch

import pytest
from django.db import OperationalError

from games.live.visits import Visits
from games.matches import presence
from tests.matches import person, waiting


@pytest.mark.django_db(transaction=True)
def test_an_arrival_that_could_not_be_stored_is_in_the_next_report():
    user, visits = person(), Visits()
    match = waiting(user)
    visits.arrive(match.pk, user.pk)
    away = patch.object(presence, "report", side_effect=OperationalError)
    with away, pytest.raises(OperationalError):
        asyncio.run(visits.report())

    asyncio.run(visits.report())

    assert presence.attendance_at([match.pk])[match.pk].users == {user.pk}
