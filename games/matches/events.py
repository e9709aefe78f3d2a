"""Signals that matches send to other features. games/listeners.py connects the receivers.

A signal is sent inside the transaction that changes the match, with its row locked. A receiver's
writes therefore commit with the change, and a receiver must not lock users or other matches.
"""

from enum import StrEnum

from django.dispatch import Signal


class Loss(StrEnum):
    """The ways to lose a seat without choosing to. Notifications store these values."""

    CLOCK = "clock"
    BAN = "ban"
    HOST = "host"
    AWAY = "away"
    TABLE_CLOSED = "table_closed"
    OTHER_BROWSER = "other_browser"
    SIGNING_IN = "signing_in"


# Sent with `match`, `seats`, `pigs` and `history`, the moves that everyone saw.
# `Seat.place`, the final rank, is set only if someone won.
match_ended = Signal()
# Sent with `snapshot` after each change to a slow match. Other matches skip it to keep moves fast.
slow_match_changed = Signal()

# Sent with `change` whenever a waiting table changes, including its deal or closing but not its
# creation. A receiver may add to the change, or raise an exception to refuse it.
waiting_room_changed = Signal()

# Sent with `match`, `user_id` and `how`, a `Loss`.
seat_lost = Signal()
# Sent with `match` and `user_id` when a user sits down, comes back, or takes over a seat.
seat_taken = Signal()

# Sent with `guest` and `name` before a guest takes a name. A receiver may raise an exception.
guest_renaming = Signal()

# Sent when a quick match starts, with `waits`: how long each player was in the queue.
searches_paired = Signal()
# Sent with `count`, the number of quick match searches that ended without a match.
searches_given_up = Signal()
