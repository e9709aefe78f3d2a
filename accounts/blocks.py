"""Block checks, for all code that seats, pairs, invites, lists or counts users.

A block keeps two users apart whichever of them made it, and extends to the blocked user's
successors (see `Succession`). Nothing may tell a user that they are blocked.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable

from django.db.models import F

from accounts.models import Block, Succession, User


def may_meet(user: User, others: Iterable[int | None]) -> bool:
    """Whether the user may meet all of these user ids. None stands for a bot."""
    return avoided_by(user).isdisjoint(others)


def avoided_by(user: User) -> set[int]:
    return avoided_by_any([user.pk])


def avoided_by_any(user_ids: Collection[int]) -> set[int]:
    apart = kept_apart(user_ids)
    return {other for user_id in user_ids for other in apart.get(user_id, ())}


def kept_apart(user_ids: Collection[int]) -> dict[int, set[int]]:
    """Return {user id: ids kept away by a block}, listing each pair in both directions."""
    apart = defaultdict(set)
    for blocker, blocked in _blocks_involving(user_ids):
        apart[blocker].add(blocked)
        apart[blocked].add(blocker)
    return dict(apart)


def blocked_by(user: User) -> set[int]:
    """Ids whose chat the user must not see: users they blocked, and those users' new identities."""
    return {blocked for blocker, blocked in _blocks_involving([user.pk]) if blocker == user.pk}


def _blocks_involving(user_ids: Collection[int]) -> list[tuple[int, int]]:
    """Return (blocker, blocked) id pairs. Uses UNION, as an OR across joins would use no index."""
    direct = Block.objects.values_list("blocker", "blocked")
    inherited = (
        Succession.objects.annotate(
            blocker=F("earlier__blocked_by__blocker"), since=F("earlier__blocked_by__created_at")
        )
        .passing_on(F("since"))
        .values_list("blocker", "later")
    )
    pairs = direct.filter(blocker__in=user_ids).union(
        direct.filter(blocked__in=user_ids),
        inherited.filter(blocker__in=user_ids),
        inherited.filter(later__in=user_ids, blocker__isnull=False),
    )
    return [(blocker, blocked) for blocker, blocked in pairs if blocker != blocked]
