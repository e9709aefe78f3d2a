"""Chooses what a viewer watches next. It knows only what any spectator sees."""

from collections.abc import Collection, Sequence
from datetime import timedelta
from statistics import fmean

from django.utils import timezone

from accounts import blocks
from accounts.models import User
from games.matches import snapshots
from games.models import POOL, Match, Rating
from games.models.match import IS_SLOW
from games.models.rating import START_POINTS
from games.replays import picks
from games.replays.picks import Pick

STALLS_AFTER = timedelta(seconds=60)  # A match with no move for this long is skipped.
CONSIDERED = 50  # How many of the newest live matches are ranked.
SHORTLIST = 5  # How many of the best have their positions loaded, to see how close the game is.
# Matches rank by their players' mean rating, less this much for each card that the leader is ahead.
POINTS_A_CARD = 100


def next_for(viewer: User | None, seen: Sequence[str]) -> Match | Pick | None:
    """Return a live match, or else a Pick: a recent finished match that is worth replaying.

    `seen` has the match codes shown so far, oldest first. The last is repeated only if there is
    nothing else.
    """
    avoided = blocks.avoided_by(viewer) if viewer else set()
    freshness = {code: place for place, code in enumerate(seen, start=1)}
    live = _live(avoided | {viewer.pk} if viewer else avoided)
    if others := [match for match in live if match.code not in seen[-1:]]:
        return _best(others, freshness)
    recent = picks.choose(avoided=avoided)
    if recent:
        return min(recent, key=lambda pick: freshness.get(pick.match.code, 0))
    return live[0] if live else None


def _live(without: Collection[int]) -> list[Match]:
    moving = Match.objects.listed().playing().exclude(IS_SLOW)
    moving = moving.filter(turn_started_at__gte=timezone.now() - STALLS_AFTER)
    welcome = moving.exclude(picks.has_unwelcome_player(without))
    # `ended_at` is null in live matches, but ordering by it lets the query use index match_lists.
    return list(welcome.with_seats().order_by("-ended_at", "-pk")[:CONSIDERED])


def _best(matches: list[Match], freshness: dict[str, int]) -> Match:
    """Prefer matches not shown lately, then humans over bots, then high ratings and close games."""
    people = {
        match: [seat.user_id for seat in match.seats.all() if seat.user_id and not seat.has_left]
        for match in matches
    }
    everyone = {user for users in people.values() for user in users}
    points = dict(Rating.objects.filter(user__in=everyone, pool=POOL).values_list("user", "points"))

    def rank(match: Match, lead: int = 0) -> tuple[float, ...]:
        strength = fmean([points.get(user, START_POINTS) for user in people[match]] or [0])
        company = min(len(people[match]), 2)
        return freshness.get(match.code, 0), -company, lead * POINTS_A_CARD - strength

    return min(sorted(matches, key=rank)[:SHORTLIST], key=lambda match: rank(match, _lead(match)))


def _lead(match: Match) -> int:
    """How many cards nearer to a win the leader is than the runner-up."""
    pigs = snapshots.load(match).view(None).pigs
    first, second, *_ = sorted(min(match.rules.to_go(row).values()) for row in pigs)
    return second - first
