"""Writes to a tournament. Each is a short transaction that locks the row by incrementing `version`.

On PostgreSQL, the lock order is users, then tournaments, then matches.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from games.tournaments.models import Entry, Tournament
from khouki_site.common.refusals import Refused


class IsOver(Refused):
    reason = _("This tournament is over.")


@contextmanager
def changing(tournament_id: int) -> Iterator[Tournament]:
    """Lock a tournament, yield it, and save it. An exception rolls everything back."""
    with transaction.atomic():
        row = Tournament.objects.filter(pk=tournament_id)
        row.update(version=F("version") + 1)
        yield (tournament := row.get())
        tournament.save()


def lock(tournaments: QuerySet[Tournament]) -> None:
    """Lock the tournaments' rows in id order, to avoid deadlocks."""
    list(tournaments.order_by("pk").select_for_update(no_key=True).values_list("pk"))


def set_stage(tournament: Tournament, stage: Tournament.Stage, due_in: timedelta | None) -> None:
    tournament.stage, tournament.stage_since = stage, timezone.now()
    tournament.due_at = None if due_in is None else tournament.stage_since + due_in


def set_status(entry: Entry, status: Entry.Status) -> None:
    entry.status, entry.status_since = status, timezone.now()
    entry.save(update_fields=["status", "status_since"])


def redraw_tournaments_of(*, user: User, **signal: Any) -> None:
    """Refresh the pages of a user's tournaments after their name or avatar changes.

    It waits for the commit: the caller may have locked matches, and tournaments must lock first.
    """

    @transaction.atomic
    def redraw() -> None:
        entered = Tournament.objects.filter(pk__in=user.entries.values("tournament"))
        lock(entered)
        entered.update(version=F("version") + 1)
        # If a moderator removed the user's name, also clear any name an organiser gave them.
        if not user.own_name:
            user.entries.exclude(given_name="").update(given_name="")

    transaction.on_commit(redraw, robust=True)
