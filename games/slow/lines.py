"""Keeps players' notifications in sync with the state of a slow match."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from accounts import blocks
from accounts.models import User
from games.inbox import services as inbox
from games.inbox.kinds import Kind
from games.inbox.models import Notification
from games.lobby import rematch
from games.matches import slow
from games.matches.clocks import TIMEOUTS_TO_LEAVE
from games.matches.snapshots import Snapshot
from games.models import Match, Seat
from games.slow.inbox_kinds import ReadyToDeal, RematchOffered, Result, TimeShort, YourTurn

# These notifications are withdrawn once they no longer apply. A result is never withdrawn.
PASSING = (ReadyToDeal, RematchOffered, YourTurn, TimeShort)


class Due(NamedTuple):
    kind: type[Kind]
    facts: dict[str, Any]
    sender: User | None = None


def update_lines(*, snapshot: Snapshot, **signal: Any) -> None:
    """On `slow_match_changed`, withdraw outdated notifications and post new or changed ones."""
    match, due = snapshot.match, _lines_due(snapshot)
    lines = Notification.objects.filter(
        match=match.pk, kind_name__in=[kind.name for kind in PASSING]
    )
    posted = {line.user_id: (line.kind_name, line.facts, line.sender_id) for line in lines}
    if outdated := posted.keys() - due.keys():
        inbox.withdraw(*PASSING, about=match, to=outdated)
    for user_id, (kind, facts, sender) in due.items():
        if posted.get(user_id) != (kind.name, facts, sender.pk if sender else None):
            inbox.post(kind, to=[user_id], about=match, facts=facts, sender=sender)


def post_result(*, match: Match, seats: Sequence[Seat], **signal: Any) -> None:
    if match.is_slow:
        stayed = (seat for seat in seats if seat.departure != Seat.Departure.REMOVED)
        readers = [seat.user.pk for seat in stayed if seat.user and seat.user.is_active]
        inbox.post(Result, to=readers, about=match)


def withdraw_offers(*, user: User, other: User, **signal: Any) -> None:
    """When one user blocks another, delete their notifications of each other's rematch offers."""
    pair = [user.pk, other.pk]
    inbox.remove(
        Notification.objects.filter(kind_name=RematchOffered.name, user__in=pair, sender__in=pair)
    )


def _lines_due(snapshot: Snapshot) -> dict[int, Due]:
    """Return the notification that each player should currently have, keyed by user id."""
    # A match stops being slow at the deal if all its players share one phone: its clock is removed.
    if not snapshot.match.is_slow:
        return {}
    if snapshot.match.is_playing:
        return _during_play(snapshot)
    return _before_the_deal(snapshot) if snapshot.match.is_waiting else {}


def _during_play(snapshot: Snapshot) -> dict[int, Due]:
    match, turn = snapshot.match, snapshot.view(None).turn
    assert turn is not None
    seat = snapshot.seats[turn]
    if seat.played_by_bot or not (user_id := snapshot.holder_of(seat).user_id):
        return {}
    kind = TimeShort if slow.is_short_of_time(match) else YourTurn
    return {user_id: Due(kind, {"move": match.move_count, "missed": _missed(snapshot, seat)})}


def _missed(snapshot: Snapshot, seat: Seat) -> int:
    """Count the turns that the seat has missed in a row, for the notification's warning.

    Players who share a phone are removed only once each has missed TIMEOUTS_TO_LEAVE turns. Until
    the others on the phone have, return at most 1, so that the warning does not threaten removal.
    """
    others = (other for other in snapshot.on_phone_with(seat) if other != seat)
    if any(other.timeouts_in_a_row < TIMEOUTS_TO_LEAVE for other in others):
        return min(seat.timeouts_in_a_row, 1)
    return seat.timeouts_in_a_row


def _before_the_deal(snapshot: Snapshot) -> dict[int, Due]:
    match = snapshot.match
    seated = {seat.user_id: seat.user for seat in snapshot.seats if seat.user_id}
    if not match.host_id:
        return {}
    if len(snapshot.seats) == match.size:
        return {} if snapshot.is_solo else {match.host_id: Due(ReadyToDeal, {})}
    awaited = {seat.user_id for seat, _is_there in rematch.awaited(snapshot) if seat.user_id}
    # Skip invited users: a rematch offer would overwrite their invitation or repeat a declined one.
    awaited -= set(match.invitations.values_list("recipient", flat=True))
    offer = Due(RematchOffered, {}, sender=seated[match.host_id])
    return dict.fromkeys(awaited - blocks.avoided_by_any(list(seated)), offer)
