"""Counts quick match searches as they end, because their queue rows are deleted within minutes."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from games.figures.models import Searches

AT_ONCE, SOON = 10, 60  # A match found within this many seconds is "at once" or "soon".


def count_paired(*, waits: Sequence[timedelta], **signal: Any) -> None:
    seconds = [max(wait.total_seconds(), 0) for wait in waits]  # Negative if the clock went back.
    _after_commit([(outcome_of(wait), 1, wait) for wait in seconds])


def count_given_up(*, count: int, **signal: Any) -> None:
    _after_commit([(Searches.Outcome.NOBODY, count, 0)])


def outcome_of(seconds: float) -> Searches.Outcome:
    if seconds <= AT_ONCE:
        return Searches.Outcome.AT_ONCE
    return Searches.Outcome.SOON if seconds <= SOON else Searches.Outcome.LATE


def _after_commit(ended: list[tuple[Searches.Outcome, int, float]]) -> None:
    """Update the shared totals after commit, so that they cannot delay or fail a match's start."""

    @transaction.atomic
    def add() -> None:
        today = timezone.localdate()
        for outcome, count, seconds in sorted(ended):  # A fixed lock order avoids deadlocks.
            total, _new = Searches.objects.get_or_create(date=today, outcome=outcome)
            total.count, total.seconds = F("count") + count, F("seconds") + seconds
            total.save(update_fields=["count", "seconds"])

    transaction.on_commit(add, robust=True)
