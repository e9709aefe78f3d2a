"""Lists finished matches, newest first. Keyset pagination avoids an expensive COUNT query."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, timedelta

from django.db.models import Exists, OuterRef, Q, prefetch_related_objects
from django.db.models.functions import Lower

from accounts.models import User
from games.models import Match, Seat
from games.models.match import MatchQuerySet
from khouki_site.common.dates import start_of

PAGE_SIZE = 20
IN_A_ROW = ("seats__user", "rating_entries__changes")  # What to prefetch for a listed match.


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
    """Return public finished matches and, given `player`, private ones shared with the viewer."""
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


def among_people(
    matches: MatchQuerySet, *, viewer: User | None, avoided: Collection[int]
) -> MatchQuerySet:
    """Leave out matches with only bots, and those with any of the `avoided` user ids.

    The viewer's own matches stay, because one that vanished would reveal a block.
    """
    seats = Seat.objects.filter(match=OuterRef("pk"))
    matches = matches.filter(Exists(seats.filter(bot="")))
    if avoided:
        return matches.filter(
            ~Exists(seats.filter(user__in=avoided)) | Exists(seats.filter(user=viewer))
        )
    return matches


def page_of(
    matches: MatchQuerySet,
    *,
    before: Match | None = None,
    after: Match | None = None,
    size: int = PAGE_SIZE,
) -> Page:
    """Return a page of the newest matches, or of those that ended just before or after a match."""
    if after:
        later = matches.filter(ended_at__gte=after.ended_at)
        matches = later.exclude(ended_at=after.ended_at, pk__lte=after.pk).reverse()
    elif before:
        earlier = matches.filter(ended_at__lte=before.ended_at)
        matches = earlier.exclude(ended_at=before.ended_at, pk__gte=before.pk)
    found = list(matches[: size + 1])
    shown, more = found[:size], len(found) > size
    prefetch_related_objects(shown, *IN_A_ROW)
    if after:
        return Page(shown[::-1], has_newer=more, has_older=True)
    return Page(shown, has_newer=before is not None, has_older=more)


def _played_by(player: User) -> MatchQuerySet:
    # Wrapping `state` in Lower() stops SQLite from scanning the index of all finished matches,
    # so the query starts from the player's seats instead.
    matches = Match.objects.of(player).alias(unindexed_state=Lower("state"))
    return matches.filter(unindexed_state=Match.State.FINISHED)
