"""Tries at the farm path's stages, made through the services."""

from random import Random
from unittest.mock import patch

from games.matches import creation, turns
from games.path import services
from games.path.models import BestTry
from games.path.progress import Progress
from games.stages import STAGES
from tests.matches import now_at, play_out


def stars_of(user):
    return Progress.of(user).stars


def give(user, *numbers, stars=1):
    for number in numbers:
        BestTry.objects.update_or_create({"stars": stars}, user=user, stage=number)


def begin(user, number, *, opened=False, seed=0):
    """With `opened`, the stage before it counts as won. The same seed deals the same cards."""
    if opened:
        give(user, number - 1)
    with (
        patch.object(services, "SystemRandom", lambda: Random(seed)),
        patch.object(creation, "new_seed", lambda: Random(seed).randbytes(32)),
    ):
        return services.begin(user=user, stage=STAGES[number])


def played(user, number, *, until, opened=False):
    """Play the stage again and again, until a finished match passes the test."""
    for seed in range(200):
        match = begin(user, number, opened=opened, seed=seed)
        with patch.object(turns, "SystemRandom", return_value=Random(seed)):
            match = play_out(match)
        if until(match):
            return match
    raise AssertionError("No try passed the test.")


def won(user, number, **options):
    return played(user, number, until=lambda match: now_at(match).seats[0].place == 1, **options)


def lost(user, number, **options):
    return played(user, number, until=lambda match: now_at(match).seats[0].place > 1, **options)
