"""Rate limits on the requests that replay a whole game, whose cost grows with its moves."""

from django.http import HttpRequest

from games.rules import MOVE_LIMIT
from khouki_site.common.addresses import client_address
from khouki_site.common.limits import RateLimit

MOVES_A_USE = 200  # Nearly every real match is shorter, and counts once.

VIEWINGS = RateLimit("replay-viewings", 1200, 60)  # A whole replay takes about five.
RECORDS = RateLimit("records", 600, 60)
PRACTICE = RateLimit("practice", 120, 60)  # Each is also one of the user's new tables.
FILES = RateLimit("opened-files", 60, 60)
BATCHES = RateLimit("opened-positions", 300, 60)


def charge(limit: RateLimit, request: HttpRequest, *, moves: int) -> None:
    """Count the request by its address and its moves, before they are replayed. Raises TooFast."""
    limit.hit(client_address(request), uses=1 + min(moves, MOVE_LIMIT) // MOVES_A_USE)
