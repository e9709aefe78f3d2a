"""A profile's rating history and head-to-head record. Match totals are in games/climbing."""

from typing import NamedTuple

from django.db.models import Count, F, Q

from accounts.models import User
from games.models import POOL, RatingChange
from games.ratings import annulled

GRAPHED_CHANGES = 100


class HeadToHead(NamedTuple):
    """How often the viewer was placed above the player, level with them, and below."""

    ahead: int
    level: int
    behind: int


def rating_history(player: User) -> list[RatingChange]:
    """The player's latest rating changes from results that still stand, oldest first."""
    changes = player.rating_changes.filter(entry__pool=POOL).select_related("entry")
    changes = changes.exclude(annulled("entry__match"))
    return list(changes.order_by("-pk")[:GRAPHED_CHANGES])[::-1]


def head_to_head(*, viewer: User, player: User) -> HeadToHead:
    shared = viewer.seats.filter(place__isnull=False, match__seats__user=player)
    shared = shared.exclude(match__shared_phone=True).exclude(annulled("match"))
    theirs = F("match__seats__place")
    counts = shared.aggregate(
        ahead=Count("pk", filter=Q(place__lt=theirs)),
        level=Count("pk", filter=Q(place=theirs)),
        behind=Count("pk", filter=Q(place__gt=theirs)),
    )
    return HeadToHead(**counts)
