"""What happens to a search when its owner can no longer be taken to a table."""

from typing import Any

from accounts.models import User
from games.lobby.quick_match import queue


def end_search(*, user: User | None, **signal: Any) -> None:
    """Listens to `user_logged_out`, so that nobody is dealt in after signing out."""
    if user:
        queue.cancel(user=user)


def suspend_search(*, user: User, **signal: Any) -> None:
    """Listens to `recovery_code_issued`. That page must stay, so it cannot follow a pairing."""
    queue.suspend(user=user)
