"""Queues reviews of the demo player's matches, to show their skill graph and usual mistake."""

from accounts.models import User
from games.climbing.careers import counted_seats
from games.models import Origin
from games.review import queue

REVIEWS = 12  # Matches to analyse. Kept small, as visitors' own requests queue behind these.


def ask_for_reviews(player: User) -> None:
    # The demo's quick matches come from a fixed seed, so every run finds the same mistakes.
    quick = counted_seats(player).filter(match__origin=Origin.QUICK)
    for seat in quick.select_related("match").order_by("-pk")[:REVIEWS]:
        queue.ask_for(match=seat.match, asker="demo")
