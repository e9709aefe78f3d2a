import pytest
from django.utils import timezone

from games.matches import clocks
from games.matches.presence import Shard


@pytest.fixture
def wait(time_machine):
    """Lets time pass with the site up, and then serves the deadlines that are due."""
    time_machine.move_to("2026-12-25 12:00 +00:00", tick=False)

    def wait(duration):
        time_machine.shift(duration)
        for match_id, _deadline in clocks.upcoming(until=timezone.now(), shard=Shard()):
            clocks.serve_deadline(match_id=match_id)

    return wait
