"""Cancels quick match searches. It is in this package because dealing a match cancels them."""

from django.db.models import QuerySet

from games.matches.events import searches_given_up
from games.models import Ticket


def give_up(tickets: QuerySet[Ticket]) -> None:
    count, _by_model = tickets.filter(match=None).delete()
    if count:
        searches_given_up.send(Ticket, count=count)
