from django.dispatch import Signal

# Sent with `lines` after the commit, in the thread that posted them, which may be making a move.
lines_posted = Signal()
