"""Resigning from a match and returning to it. Losing the connection does not count as leaving."""

from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.sanctions import ensure_may_play
from games.matches import cooldowns, endings, hosting, seating, slow
from games.matches.changes import Change, changing
from games.matches.events import Loss, seat_taken
from games.matches.refusals import HasLeft
from games.matches.snapshots import Snapshot
from games.models import Match, MatchEvent, Room, Seat
from khouki_site.common.refusals import NotAllowed


def resign(*, match_id: int, user: User) -> None:
    with changing(match_id) as change:
        seat = change.require_seat(user)
        change.ensure_playing()
        if seat.has_left:
            raise HasLeft
        depart(change, seat, Seat.Departure.RESIGNED)


def come_back(*, match_id: int, user: User) -> None:
    with changing(match_id) as change:
        seat = change.require_seat(user)
        change.ensure_playing()
        ensure_may_play(user)
        if not change.match.policy.coming_back:
            raise NotAllowed(_("There is no coming back to a quick match."))
        if seat.departure == Seat.Departure.SENT_OFF:
            raise NotAllowed(_("The organiser has removed you from this match."))
        if seat.has_left:
            slow.ensure_room_for(change.match, user)
            mark_as_back(change, seat)


def mark_as_back(change: Change, seat: Seat) -> None:
    for back in change.on_phone_with(seat):
        change.set_seat(back, left_at=None, departure="", timeouts_in_a_row=0)
    change.match.events.filter(kind=MatchEvent.Kind.LEFT, user=seat.user).update(excused=True)
    change.add_event(MatchEvent.Kind.RETURNED, user=seat.user, seat=seat.index)
    seat_taken.send(Match, match=change.match, user_id=seat.user_id)


def excuse_no_shows(*, match_id: int) -> list[int]:
    """Give bots the seats of users who are offline and never moved. Return those users' ids."""
    with changing(match_id) as change:
        present = hosting.connected(change)
        missing = [
            seat
            for seat in (change.people if change.match.is_playing else ())
            if not (seat.user_id in present or seat.has_left or change.has_moved(seat))
        ]
        for seat in missing:
            mark_as_left(change, seat, Seat.Departure.NO_SHOW, excused=True)
    return [seat.user_id for seat in missing if seat.user_id]


def leave_everything(*, user: User, by_choice: bool = False) -> None:
    """Remove a banned or (with `by_choice`) self-deleted user from all unfinished matches."""
    # Lock all the matches first: ending a match locks ratings, which must be locked after matches.
    Match.objects.unfinished().of(user).lock()
    Room.objects.filter(pk__in=Match.objects.unfinished().of(user).values("room")).lock()
    for match_id in Match.objects.unfinished().of(user).ids_in_lock_order():
        with changing(match_id) as change:
            seat = change.seat_of(user)
            if not seat or seat.has_left or change.match.state not in Match.UNFINISHED:
                continue
            if not by_choice:
                change.note_loss(user.pk, Loss.BAN)
            if change.match.is_waiting:
                seating.vacate(change, seat)
            else:
                depart(change, seat, Seat.Departure.REMOVED, excused=not by_choice)


def depart(change: Change, seat: Seat, how: Seat.Departure, *, excused: bool = False) -> None:
    mark_as_left(change, seat, how, excused=excused)
    reason = ending_without(change, seat)
    if reason == Match.EndReason.LEFT:
        endings.end(change, reason, winner=change.seats[1 - seat.index])
    elif reason:
        endings.end(change, reason)


def ending_without(table: Snapshot | Change, seat: Seat) -> Match.EndReason | None:
    """Return how the match would end if this player left, or None if it would continue."""
    is_a_duel = len(table.seats) == 2 and not table.has_companions
    if is_a_duel and not table.seats[1 - seat.index].has_left:
        return Match.EndReason.LEFT
    if all(person == seat or person.has_left for person in table.people):
        return Match.EndReason.ABANDONED
    return None


def mark_as_left(change: Change, seat: Seat, how: Seat.Departure, *, excused: bool = False) -> None:
    # Frequent leavers must wait to join public matches, but the last person to leave is excused.
    others_stay = any(person != seat and not person.has_left for person in change.people)
    excused = excused or not others_stay
    for leaver in change.on_phone_with(seat):
        change.set_seat(leaver, left_at=change.now, departure=how)
    event = change.add_event(
        MatchEvent.Kind.LEFT, user=seat.user, seat=seat.index, detail=how, excused=excused
    )
    if how == Seat.Departure.CLOCK:
        change.note_loss(change.holder_of(seat).user_id, Loss.CLOCK)
        if change.match.public:
            cooldowns.excuse_outage(event)
