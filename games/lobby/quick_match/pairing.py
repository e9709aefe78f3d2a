"""Pairs queued players into matches, preferring close ratings."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from accounts import blocks
from accounts.names import name_key
from accounts.services import lock_users, refresh_pages
from games.lobby.quick_match import queue
from games.matches import seating
from games.matches.creation import creating, deal
from games.matches.events import searches_paired
from games.models import DEFAULT_CLOCK, Origin, Ticket
from games.rules import SEAT_COUNTS
from khouki_site.common.isolation import isolated
from khouki_site.common.models import SiteControls
from khouki_site.common.refusals import Refused

NEAR = 100  # The rating gap accepted at first. The gap doubles with each second of waiting.
ANYONE_AFTER = 5  # Seconds of waiting after which any rating is accepted.
# Added to two players' rating gap if their match would be unrated, so rated matches are preferred.
UNRATED_DISTANCE = 400
TIME_TO_READ = timedelta(seconds=5)  # Time to read the warning that a match would be unrated.
MOST_TICKETS = 400


class _TicketTaken(Exception):
    """A queued player has left the queue, or another process has found them a match."""


def pair_waiting() -> None:
    if queue.is_empty() or SiteControls.current().matches_paused:
        return
    tickets = list(queue.waiting().select_related("user").order_by("created_at")[:MOST_TICKETS])
    apart = blocks.kept_apart([ticket.user_id for ticket in tickets])
    for group in groups(tickets, apart, timezone.now()):
        with isolated("Cannot seat a quick match"), suppress(_TicketTaken, Refused):
            _seat_together(group)


def groups(
    tickets: list[Ticket], apart: dict[int, set[int]], now: datetime
) -> Iterator[list[Ticket]]:
    """Yield groups of queue entries to seat together. `apart` says who must not meet, by user id.

    Players who asked for a table size are matched first, then those who have waited longest.
    """
    free = list(tickets)
    for first in sorted(tickets, key=lambda ticket: ticket.size is None):
        if first not in free:
            continue
        size, waited = first.size or min(SEAT_COUNTS), (now - first.created_at).total_seconds()
        reach = NEAR * 2**waited if waited < ANYONE_AFTER else float("inf")
        fitting = (other for other in free if other != first and other.size in (None, size))
        group = [first]
        for other in sorted(fitting, key=lambda other: _distance(first, other)):
            if len(group) == size or _distance(first, other) > reach:
                break
            if not any(_clash(other, one, apart) or _not_told(other, one, now) for one in group):
                group.append(other)
        if len(group) == size:
            free = [ticket for ticket in free if ticket not in group]
            yield group


def _clash(one: Ticket, other: Ticket, apart: dict[int, set[int]]) -> bool:
    name = name_key(one.user.guest_name)
    namesakes = bool(name) and name == name_key(other.user.guest_name)
    return namesakes or other.user_id in apart.get(one.user_id, ())


def _not_told(one: Ticket, other: Ticket, now: datetime) -> bool:
    """Whether to delay this pairing so that both players can read a warning and cancel.

    Two players get only a few rated matches together a day, and are warned if they have no more.
    """
    searched = now - max(one.created_at, other.created_at)
    return other.user_id in one.met_enough and searched < TIME_TO_READ


def _distance(one: Ticket, other: Ticket) -> int:
    mixed = one.user.is_registered != other.user.is_registered
    unrated = mixed or other.user_id in one.met_enough
    return abs(one.points - other.points) + UNRATED_DISTANCE * unrated


@transaction.atomic
def _seat_together(group: list[Ticket]) -> None:
    users = lock_users(*(ticket.user for ticket in group))
    refresh_pages(*users.values())
    with creating(origin=Origin.QUICK, size=len(group), public=True, clock=DEFAULT_CLOCK) as change:
        claimed = queue.waiting().filter(pk__in=[ticket.pk for ticket in group])
        if claimed.update(match=change.match, paired_at=timezone.now()) != len(group):
            raise _TicketTaken
        for ticket in group:
            seating.add_seat(change, user=users[ticket.user_id])
        deal(change)
    searches_paired.send(Ticket, waits=[change.now - ticket.created_at for ticket in group])
