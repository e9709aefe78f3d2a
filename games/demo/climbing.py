"""Queues reviews of the demo player's matches, to fill the graph of their skill over time."""

from accounts.models import User
from games.climbing.careers import counted_seats
from games.review import queue

REVIEWS = 5  # Matches to analyse. Kept small, as visitors' own requests queue behind these.


def ask_for_reviews(player: User) -> None:
    for seat in counted_seats(player).select_related("match").order_by("-pk")[:REVIEWS]:
        queue.ask_for(match=seat.match, asker="demo")
