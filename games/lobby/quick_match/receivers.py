"""Signal receivers that stop a quick match search when its user cannot be sent to a table."""

from typing import Any

from accounts.models import User
from games.lobby.quick_match import queue


def end_search(*, user: User | None, **signal: Any) -> None:
    """Cancel the search on `user_logged_out`, so that a signed-out user is never paired."""
    if user:
        queue.cancel(user=user)


def suspend_search(*, user: User, **signal: Any) -> None:
    """Pause the search, as finding a match would redirect the user off their new recovery code."""
    queue.suspend(user=user)
