"""Adds and removes seats before the deal, inside the caller's `changing()` block."""

from itertools import count
from typing import Any

from django.utils.translation import gettext_lazy as _

from accounts import blocks, successions
from accounts.models import User
from accounts.names import name_key
from accounts.sanctions import ensure_may_play
from games.bots import Level
from games.matches import cooldowns, searches, slow
from games.matches.changes import Change
from games.matches.refusals import TableFull
from games.models import Match, MatchEvent, Seat, Ticket
from khouki_site.common.models import SiteControls
from khouki_site.common.refusals import NotAllowed, Refused


class NameAtTable(Refused):
    reason = _("Another guest at the table has this name. Please pick another.")


def ensure_may_sit(user: User, *, public: bool) -> None:
    ensure_may_play(user)
    SiteControls.current().ensure_matches_may_start()
    if public:
        cooldowns.ensure_no_cooldown(user)


def was_removed(match: Match, user: User) -> bool:
    removals = match.events.filter(kind=MatchEvent.Kind.REMOVED)
    return removals.filter(successions.own_or_inherited(user)).exists()


def ensure_welcome(match: Match, user: User) -> None:
    """Refuse blocked and removed users with the same message, so that a block is not revealed."""
    seated = list(Seat.objects.filter(match=match.pk).values_list("user", flat=True))
    if not blocks.blocked_by(user).isdisjoint(seated):
        raise NotAllowed(_("You have blocked someone at this table."))
    if was_removed(match, user) or not blocks.may_meet(user, seated):
        raise NotAllowed(_("You cannot sit at this table."))


def seat_person(change: Change, user: User, **fields: Any) -> None:
    if user.guest_name and name_key(user.guest_name) in {
        name_key(seat.user.guest_name if seat.user else seat.given_name) for seat in change.seats
    }:
        raise NameAtTable
    slow.ensure_room_for(change.match, user)
    # Fetch a fresh User, because the cached snapshot outlives the request.
    add_seat(change, user=User.objects.get(pk=user.pk), **fields)


def seat_bot(change: Change, level: Level, **fields: Any) -> None:
    taken = {seat.bot_number for seat in change.seats if seat.bot == level}
    number = next(number for number in count(1) if number not in taken)
    add_seat(change, bot=level.value, bot_number=number, **fields)


def end_searches(change: Change) -> None:
    """Cancel the players' quick match searches, so that none is pulled away from this table."""
    if change.match.is_slow:  # Players need not stay at a slow table, so they keep searching.
        return
    searches.give_up(Ticket.objects.filter(user__in=[seat.user_id for seat in change.people]))


def vacate(change: Change, seat: Seat) -> None:
    """Remove a seat and its companions. Reassign the host, or close a table left with no users."""
    for companion in [other for other in change.seats if other.companion_of_id == seat.pk][::-1]:
        vacate(change, companion)
    change.seats.remove(seat)
    Seat.objects.filter(pk=seat.pk).delete()
    for later in change.seats[seat.index :]:
        change.set_seat(later, index=later.index - 1)
    if not change.people:
        close(change)
    elif seat.user_id == change.match.host_id:
        change.set(host_id=change.people[0].user_id)


def close(change: Change) -> None:
    # Clearing `previous` lets the previous match have another rematch.
    change.set(state=Match.State.CLOSED, ended_at=change.now, host_id=None, previous_id=None)


def add_seat(change: Change, **fields: Any) -> None:
    if len(change.seats) >= change.match.size:
        raise TableFull
    seat = Seat.objects.create(match_id=change.match.pk, index=len(change.seats), **fields)
    change.seats.append(seat)
