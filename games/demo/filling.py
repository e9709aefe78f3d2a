"""Fills an empty database with fake players, finished matches and slow matches in progress."""

from collections.abc import Callable, Sequence
from datetime import timedelta
from random import Random

from django.db import connection, transaction
from django.utils import timezone

from accounts.models import User
from games import ratings
from games.demo.drafts import Drafter
from games.demo.players import Crowd, create_players
from games.demo.slow_matches import add_slow_matches
from games.demo.storing import store
from games.models import Match
from games.replays import candidates

BATCH = 500
LONGEST_HISTORY = timedelta(days=180)
# The longest gap between matches, so that even a small data set has matches in the current week.
SLOWEST_PACE = timedelta(hours=3)


class CannotFill(Exception):
    """The database is in use or there are too few players. Nothing was written."""


@transaction.atomic
def fill(
    *,
    players: int,
    matches: int,
    slow_matches: int = 0,
    seed: int = 0,
    including: Sequence[User] = (),
    progress: Callable[[int], object] = lambda matches: None,
) -> list[User]:
    """Fill an empty database and return its players, most active first. Raises CannotFill.

    Accounts in `including` may exist already, and play too. Generated players cannot sign in.
    """
    ensure_empty(but_for=including)
    if (matches or slow_matches) and players + len(including) < 2:
        raise CannotFill("Matches need at least two players.")
    rng, now = Random(seed), timezone.now()
    pace = min(LONGEST_HISTORY / max(matches, 1), SLOWEST_PACE)
    opened = now - pace * matches - timedelta(days=1)
    users = [*including, *create_players(players, rng, joined_by=opened, beside=including)]
    drafter = Drafter(Crowd(users, rng), rng)
    for done in range(0, matches, BATCH):
        to_come = range(matches - done, max(matches - done - BATCH, 0), -1)
        store([drafter.draft(ended_at=now - pace * (left - rng.random())) for left in to_come])
        progress(len(to_come))
    add_slow_matches(users, slow_matches, rng)
    if connection.vendor == "postgresql":  # Update the planner's statistics after the bulk load.
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE")
    ratings.rebuild()
    candidates.catch_up(most=None)
    return users


def ensure_empty(*, but_for: Sequence[User] = ()) -> None:
    """Refuse a database in use: fake results cannot be removed from the append-only rating log."""
    others = User.objects.exclude(pk__in=[user.pk for user in but_for])
    if others.exists() or Match.objects.exists():
        raise CannotFill("This database has players or matches already.")
