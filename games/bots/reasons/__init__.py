"""Why a move is good, from facts that its seat can see. games.table.reasons has the sentences."""

from games.bots.reasons.choosing import reason_for
from games.bots.reasons.reason import Kind, Reason

__all__ = ["Kind", "Reason", "reason_for"]
