"""What the demo player's trend of skill needs."""

from accounts.models import User
from games.climbing.careers import counted_seats
from games.review import queue

REVIEWS = 5  # A visitor's own first review waits behind them.


def ask_for_reviews(player: User) -> None:
    for seat in counted_seats(player).select_related("match").order_by("-pk")[:REVIEWS]:
        queue.ask_for(match=seat.match, asker="demo")
