"""Signals that rooms send to other features, inside the transaction that has the room locked."""

from django.dispatch import Signal

# Sent with `roster` and `member` when a user sits down, also if they were a member already.
member_entered = Signal()
# Sent with `roster` and `member` when a user leaves, is removed, or hands their place over.
member_left = Signal()
# Sent with `room` when the host changes the next game's ruleset or clock.
terms_changed = Signal()
# Sent with `room` when its link is renewed, or it is closed. Other ways in must stop working too.
link_revoked = Signal()
