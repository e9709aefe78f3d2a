"""What matches tell other features. games/listeners.py lists who listens.

An event is sent inside the transaction that changes the match, with its row locked. A listener's
writes therefore commit with it, and a listener must not lock users or other matches.
"""

from django.dispatch import Signal

# Sent with `match`, `seats` and `pigs`. The seats have places only if the match has a winner.
match_ended = Signal()
# Sent with `snapshot` after every change to a slow match. Other matches' moves must stay cheap.
slow_match_changed = Signal()

# Sent with `change` for each change to a table that was waiting, the deal and the closing included,
# but not for its creation. A listener may add to the change, or refuse it.
waiting_room_changed = Signal()

# Sent with `waits`, one for each player of a new quick match.
searches_paired = Signal()
# Sent with `count` for searches that end without a match.
searches_given_up = Signal()
