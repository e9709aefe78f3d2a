"""Explains why a move is good, from what its player can see. games.table.reasons has the text."""

from games.bots.reasons.choosing import reason_for
from games.bots.reasons.reason import Kind, Reason

__all__ = ["Kind", "Reason", "reason_for"]
