"""Queues reviews of the demo player's matches, for the graph of their skill and for their habit."""

from accounts.models import User
from games.climbing.careers import counted_seats
from games.review import queue

REVIEWS = 10  # Matches to analyse. Kept small, as visitors' own requests queue behind these.


def ask_for_reviews(player: User) -> None:
    for seat in counted_seats(player).select_related("match").order_by("-pk")[:REVIEWS]:
        queue.ask_for(match=seat.match, asker="demo")
