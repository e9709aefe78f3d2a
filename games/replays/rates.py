"""Rate limits on the requests that replay a whole game, whose cost grows with its moves."""

from django.http import HttpRequest

from games.rules import MOVE_LIMIT
from khouki_site.common.addresses import client_address
from khouki_site.common.limits import RateLimit

MOVES_A_USE = 200  # A request counts as one extra hit for every this many moves in its match.

VIEWINGS = RateLimit("replay-viewings", 1200, 60)  # Watching one replay takes about five requests.
RECORDS = RateLimit("records", 600, 60)
PRACTICE = RateLimit("practice", 120, 60)
FILES = RateLimit("opened-files", 60, 60)
BATCHES = RateLimit("opened-positions", 300, 60)


def charge(limit: RateLimit, request: HttpRequest, *, moves: int) -> None:
    """Rate-limit by IP address, weighted by `moves`. Call it before replaying. Raises TooFast."""
    limit.hit(client_address(request), uses=1 + min(moves, MOVE_LIMIT) // MOVES_A_USE)
