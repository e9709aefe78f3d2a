"""Awards badges. This happens when a player views a match's result, so it never delays a move."""

from collections.abc import Collection

from accounts.models import User
from games.climbing import careers, earning
from games.climbing.badges import Badge
from games.climbing.models import Award
from games.matches.snapshots import Snapshot
from games.models import Match


def give(*, user: User, badges: Collection[Badge], match: Match | None = None) -> list[Badge]:
    """Award the badges that the user does not have yet, and return those."""
    held = set(user.awards.values_list("badge", flat=True)) if badges else set()
    new = [badge for badge in Badge if badge in badges and badge not in held]
    awards = [Award(user=user, badge=badge, match=match) for badge in new]
    Award.objects.bulk_create(awards, ignore_conflicts=True)  # Two tabs may award a badge at once.
    return new


def after_match(*, snapshot: Snapshot, user: User) -> list[Badge]:
    """Award any badges earned so far, and return those that are credited to this match."""
    match, seat = snapshot.match, snapshot.seat_of(user)
    if seat is None or not careers.counts(match):
        return []
    career = careers.career_of(user)
    feats = earning.in_game(snapshot.view(None), seat.index, snapshot.moved_by)
    give(user=user, badges={*earning.by_career(career), *feats}, match=match)
    here = set(user.awards.filter(match=match.pk).values_list("badge", flat=True))
    return [badge for badge in Badge if badge in here]
