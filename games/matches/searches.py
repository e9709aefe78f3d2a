"""Ending quick match searches that found nobody. It is here because a deal ends them too."""

from django.db.models import QuerySet

from games.matches.events import searches_given_up
from games.models import Ticket


def give_up(tickets: QuerySet[Ticket]) -> None:
    """Delete those of the tickets that have no match."""
    count, _by_model = tickets.filter(match=None).delete()
    if count:
        searches_given_up.send(Ticket, count=count)
