from django.dispatch import Signal

# Sent after the commit with the new notifications as `lines`. Slow receivers can delay a move.
lines_posted = Signal()
