"""Reading a player's inbox."""

from accounts.models import User
from games.inbox.models import Line

MOST_SHOWN = 100


def lines_of(user: User | None) -> list[Line]:
    """Those that need action come first, and otherwise the newest."""
    if user is None:
        return []
    lines = user.inbox.current().select_related("match", "sender").order_by("-posted_at", "-pk")
    return sorted(lines[:MOST_SHOWN], key=lambda line: not line.kind.needs_action)


def unread_count(user: User | None) -> int:
    if user is None or not user.may_have_notices:
        return 0
    return user.inbox.current().filter(read=False)[:MOST_SHOWN].count()
