from datetime import timedelta

from django.utils import timezone

from accounts.models import User
from games.inbox.kinds import KINDS
from games.inbox.models import Notification

MOST_SHOWN, MOST_CALLS = 100, 2
CALL_LASTS = timedelta(minutes=15)


def lines_of(user: User | None) -> list[Notification]:
    """Return the user's notifications, newest first, with those that need action at the top."""
    if user is None:
        return []
    lines = user.inbox.current().select_related("match", "sender").order_by("-posted_at", "-pk")
    shown = list(lines.prefetch_related("match__seats__user")[:MOST_SHOWN])
    for line in shown[1:]:  # Share one `blocked_ids` query among all the notifications.
        line.blocked_ids = shown[0].blocked_ids
    return sorted(shown, key=lambda line: not line.kind.needs_action)


def unread_count(user: User | None) -> int:
    if user is None or not user.may_have_notices:
        return 0
    return user.inbox.current().filter(read=False)[:MOST_SHOWN].count()


def calls_for(user: User | None) -> list[Notification]:
    """Return the recent, unread, urgent notifications, which are shown at the top of every page."""
    if user is None or not user.may_have_notices:
        return []
    lines = user.inbox.current().filter(
        kind_name__in=[name for name, kind in KINDS.items() if kind.urgent],
        read=False,
        posted_at__gt=timezone.now() - CALL_LASTS,
    )
    return list(lines.select_related("match", "sender").order_by("posted_at")[:MOST_CALLS])
