"""Public tournaments, which have no organiser and start at a scheduled time."""

from datetime import datetime, timedelta
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from games.tournaments import rounds
from games.tournaments.inbox_kinds import StartsSoon
from games.tournaments.models import Entry, Tournament
from khouki_site.common.persian import fold
from khouki_site.common.refusals import Refused

REMINDS_BEFORE = timedelta(minutes=10)
LATEST_START = timedelta(minutes=15)  # A tournament more overdue than this is not started.
MOST_SCHEDULED = 50
TERMS = ("ruleset", "size", "rounds", "clock")
WEEK = timedelta(days=7)


def schedule(*, name: str, starts_at: datetime, weekly: bool = False, **terms: Any) -> Tournament:
    """Create a public tournament. `terms` are `ruleset`, `size`, `rounds` and `clock`."""
    if Tournament.objects.unfinished().filter(organiser=None).count() >= MOST_SCHEDULED:
        raise Refused(_("Too many tournaments are scheduled. End one of them first."))
    return _create(name=name, starts_at=starts_at, weekly=weekly, **terms)


def remind_or_start(tournament: Tournament, now: datetime) -> None:
    assert tournament.starts_at is not None
    if now < tournament.starts_at:
        signed_up = tournament.entries.filter(status=Entry.Status.IN, user__isnull=False)
        StartsSoon.post(tournament, to=signed_up.values_list("user", flat=True))
        tournament.due_at = tournament.starts_at
        return
    if now - tournament.starts_at > LATEST_START:
        raise rounds.TooFewPlayers
    rounds.plan(tournament)
    StartsSoon.withdraw(tournament)
    repeat(tournament)


def repeat(tournament: Tournament) -> None:
    """Create next week's copy of a weekly tournament. Only the copy keeps the `weekly` flag."""
    if tournament.weekly and tournament.starts_at:
        # Add the week in local time, so that daylight saving does not change the starting hour.
        starts_at = timezone.localtime(tournament.starts_at) + WEEK
        while starts_at <= timezone.now():
            starts_at += WEEK
        terms = {term: getattr(tournament, term) for term in TERMS}
        _create(name=tournament.name, starts_at=starts_at, weekly=True, **terms)
        tournament.weekly = False


def _create(*, name: str, starts_at: datetime, weekly: bool, **terms: Any) -> Tournament:
    return Tournament.objects.create(
        name=name,
        search_key=fold(name),
        starts_at=starts_at,
        due_at=starts_at - REMINDS_BEFORE,
        weekly=weekly,
        **terms,
    )
