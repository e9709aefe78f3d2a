"""What matches tell other features. games/listeners.py lists who listens.

An event is sent inside the transaction that changes the match, with its row locked. A listener's
writes therefore commit with it, and a listener must not lock users or other matches.
"""

from django.dispatch import Signal

# Sent with `match` and `seats`. The seats have places only if the match has a winner.
match_ended = Signal()
