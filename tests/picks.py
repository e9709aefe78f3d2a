"""Public matches to pick and to watch."""

from games.replays.models import Candidate
from tests.matches import dealt, people, play_out, quick


def live(*users, **table):
    return dealt(*(users or people(2)), public=True, clock=60, **table)


def candidate(*users, rated=False, **figures):
    """A public match that was played to a win, with these figures in place of dull ones."""
    users = users or people(2)
    match = play_out(quick(*users) if rated else live(*users))
    dull = {"margin": 3, "lead_changes": 0, "comeback": 0}
    assert Candidate.objects.filter(match=match).update(**dull | figures)
    return match
