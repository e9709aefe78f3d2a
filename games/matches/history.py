"""Lists of finished matches, newest first.

They use keyset pagination: no COUNT query, so the cost does not grow with the table.
"""

from dataclasses import dataclass
from datetime import date, timedelta

from django.db.models import Exists, OuterRef, Q, prefetch_related_objects
from django.db.models.functions import Lower

from accounts.models import User
from games.models import Match, Seat
from games.models.match import MatchQuerySet
from khouki_site.common.dates import start_of

PAGE_SIZE = 20


@dataclass(frozen=True, slots=True)
class Page:
    matches: list[Match]
    has_newer: bool
    has_older: bool


def finished_matches(
    *,
    viewer: User | None,
    player: User | None = None,
    size: int | None = None,
    ruleset: str = "",
    since: date | None = None,
    until: date | None = None,
) -> MatchQuerySet:
    """Public finished matches. With `player`, also private ones in which the viewer played."""
    if player is None:
        matches = Match.objects.finished().listed()
    else:
        matches = _played_by(player)
        if viewer != player:
            took_part = Seat.objects.filter(match=OuterRef("pk"), user=viewer)
            matches = matches.filter(
                Q(public=True) | Exists(took_part) if viewer else Q(public=True)
            )
    if size:
        matches = matches.filter(size=size)
    if ruleset:
        matches = matches.filter(ruleset=ruleset)
    if since:
        matches = matches.filter(ended_at__gte=start_of(since))
    if until:
        matches = matches.filter(ended_at__lt=start_of(until + timedelta(days=1)))
    return matches.order_by("-ended_at", "-pk")


def page_of(
    matches: MatchQuerySet,
    *,
    before: Match | None = None,
    after: Match | None = None,
    size: int = PAGE_SIZE,
) -> Page:
    """The newest matches, or the ones that ended just before or just after another."""
    if after:
        later = matches.filter(ended_at__gte=after.ended_at)
        matches = later.exclude(ended_at=after.ended_at, pk__lte=after.pk).reverse()
    elif before:
        earlier = matches.filter(ended_at__lte=before.ended_at)
        matches = earlier.exclude(ended_at=before.ended_at, pk__gte=before.pk)
    found = list(matches[: size + 1])
    shown, more = found[:size], len(found) > size
    prefetch_related_objects(shown, "seats__user", "rating_entries")
    if after:
        return Page(shown[::-1], has_newer=more, has_older=True)
    return Page(shown, has_newer=before is not None, has_older=more)


def _played_by(player: User) -> MatchQuerySet:
    # The state is compared through a function, so that the search starts from the player's seats.
    # Given the bare column, SQLite would walk the index of every finished match.
    matches = Match.objects.of(player).alias(unindexed_state=Lower("state"))
    return matches.filter(unindexed_state=Match.State.FINISHED)
