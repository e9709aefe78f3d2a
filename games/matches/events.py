"""Signals that matches send to other features. games/listeners.py connects the receivers.

A signal is sent inside the transaction that changes the match, with its row locked. A receiver's
writes therefore commit with the change, and a receiver must not lock users or other matches.
"""

from django.dispatch import Signal

# Sent with `match`, `seats` and `pigs`. `Seat.place`, the final rank, is set only if someone won.
match_ended = Signal()
# Sent with `snapshot` after each change to a slow match. Other matches skip it to keep moves fast.
slow_match_changed = Signal()

# Sent with `change` whenever a waiting table changes, including its deal or closing but not its
# creation. A receiver may add to the change, or raise an exception to refuse it.
waiting_room_changed = Signal()

# Sent when a quick match starts, with `waits`: how long each player was in the queue.
searches_paired = Signal()
# Sent with `count`, the number of quick match searches that ended without a match.
searches_given_up = Signal()
