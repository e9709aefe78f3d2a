"""Block checks, for all code that seats, pairs, invites, lists or counts users.

A block keeps two users apart whichever of them made it, and extends to the blocked user's
successors (see `Succession`). Nothing may tell a user that they are blocked.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any

from django.db.models import Exists, F, OuterRef, QuerySet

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
    """Ids of the users whom this user has blocked, and of their later accounts (`Succession`)."""
    return {blocked for blocker, blocked in _blocks_involving([user.pk]) if blocker == user.pk}


def without_blocked(users: QuerySet[User], *, by: User) -> QuerySet[User]:
    """Exclude the users that `blocked_by(by)` would return, using subqueries to save a query."""
    heirs = _inherited().filter(blocker=by.pk).values("later")
    return users.exclude(pk__in=by.blocks.values("blocked")).exclude(pk__in=heirs)


def passed_on(user: User, *, to: User) -> QuerySet[Block]:
    """The blocks that `user` made on earlier accounts of `to`, and that now apply to `to`."""
    successions = to.predecessors.filter(earlier=OuterRef("blocked"))
    return user.blocks.filter(Exists(successions.passing_on(OuterRef("created_at"))))


def listed_for(user: User) -> QuerySet[Block]:
    """The blocks for the settings page. A guest who signed in is listed once, as their account.

    A block also covers the blocked person's later accounts. Those are not listed, or a bully
    could block someone to learn their next name.
    """
    accounts = Succession.objects.current().filter(later__blocked_by__blocker=user)
    signed_in = accounts.filter(earlier__kind=User.Kind.GUEST).values("earlier")
    return user.blocks.exclude(blocked__in=signed_in).select_related("blocked").order_by("-pk")


def _blocks_involving(user_ids: Collection[int]) -> list[tuple[int, int]]:
    """Return (blocker, blocked) id pairs. Uses UNION, as an OR across joins would use no index."""
    direct = Block.objects.values_list("blocker", "blocked")
    inherited = _inherited().values_list("blocker", "later")
    pairs = direct.filter(blocker__in=user_ids).union(
        direct.filter(blocked__in=user_ids),
        inherited.filter(blocker__in=user_ids),
        inherited.filter(later__in=user_ids, blocker__isnull=False),
    )
    return [(blocker, blocked) for blocker, blocked in pairs if blocker != blocked]


def _inherited() -> QuerySet[Any]:
    """The `Succession` rows whose `later` user inherits a block, annotated with its `blocker`."""
    return Succession.objects.annotate(
        blocker=F("earlier__blocked_by__blocker"), since=F("earlier__blocked_by__created_at")
    ).passing_on(F("since"))
