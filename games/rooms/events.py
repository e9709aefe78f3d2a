"""Signals that rooms send to other features, inside the transaction that has the room locked."""

from django.dispatch import Signal

# Sent with `roster` and `member` when a user enters to play, even if they were a member already.
member_entered = Signal()
# Sent with `roster` and `member` when a user leaves or is removed, or when another user takes over
# a guest's place in the room (usually the same person on a new phone).
member_left = Signal()
# Sent with `room` when its ruleset, clock or target number of wins is set.
terms_changed = Signal()
# Sent with `room` when it is closed or gets a new link, to revoke invitations and spoken codes.
link_revoked = Signal()
