"""Starts and plays demo matches through the same services that real players use."""

from django.db.models import F
from django.utils import timezone

from accounts.models import User
from games.matches import clocks, tables, turns
from games.matches.changes import changing
from games.models import Match
from games.rules import CLASSIC


def waiting_table(host: User, *others: User, size: int = 0, clock: int | None = None) -> Match:
    match = tables.open_table(
        host=host, size=size or 1 + len(others), public=False, clock=clock, ruleset=CLASSIC
    )
    for user in others:
        tables.join(match_id=match.pk, user=user)
    return match


def dealt_table(host: User, *others: User, clock: int | None = None) -> Match:
    """Create and start a match in which the host moves first."""
    match = waiting_table(host, *others, clock=clock)
    tables.mark_youngest(
        match_id=match.pk, user=host, seat_id=match.seats.get(user=host).pk, marked=True
    )
    tables.start(match_id=match.pk, user=host)
    return Match.objects.get(pk=match.pk)


def play_out(match_id: int) -> None:
    with changing(match_id) as change:
        while change.match.is_playing:
            turns.add_bot_move(change)


def reach_the_deadline(match: Match) -> None:
    """Expire the match's deadline, so that a bot moves or the turn times out immediately."""
    Match.objects.filter(pk=match.pk).update(deadline=timezone.now(), version=F("version") + 1)
    clocks.serve_deadline(match_id=match.pk)
