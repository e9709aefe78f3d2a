"""Transferring a guest's seat to the same person in another browser."""

from collections.abc import Collection

from django.db import transaction
from django.utils.translation import gettext_lazy as _

from accounts import services as accounts
from accounts import successions
from accounts.models import Block, User
from accounts.sanctions import ensure_may_play
from games.matches import cooldowns, hosting, seating, slow
from games.matches.changes import Change, changing
from games.matches.events import Loss, seat_taken
from games.matches.snapshots import Snapshot
from games.models import Match, MatchEvent, Seat, SeatRequest
from khouki_site.common.limits import RateLimit
from khouki_site.common.refusals import NotAllowed, Refused

REQUESTS = RateLimit("seat-requests", 10, 3600)
MOST_OPEN_REQUESTS = 5


def claimable(table: Snapshot | Change) -> list[Seat]:
    """Return the guests' seats that another browser may ask for, if someone can approve it."""
    match = table.match
    if not (match.policy.seat_requests and (match.is_waiting or match.is_playing)) or table.is_solo:
        return []
    return [seat for seat in table.seats if seat.user and seat.user.is_guest]


def may_decide(table: Snapshot | Change, seat: Seat, user: User, present: Collection[int]) -> bool:
    """A seat request is decided by the seat's owner if online, else the host, else any player."""
    if seat.user_id in present:
        return user.pk == seat.user_id
    others = {other.user_id for other in table.people if other != seat and not other.has_left}
    host = table.match.host_id
    return user.pk == host if host in others else user.pk in others


def lost_seat(match: Match, user: User) -> bool:
    handed_over = match.events.filter(kind=MatchEvent.Kind.SEAT_HANDED_OVER, detail="from")
    return user.is_guest and handed_over.filter(user=user).exists()


def ask_for_seat(*, match_id: int, user: User, seat_id: int) -> None:
    ensure_may_play(user)
    REQUESTS.hit(user.pk)
    with changing(match_id) as change:
        seat = _ensure_claimable(change, seat_id, user)
        # At a public table, strangers must not pester a connected player. Private tables allow the
        # request, as the old page may still be open in a messaging app's built-in browser.
        if change.match.public and seat.user_id in hosting.connected(change):
            raise NotAllowed(
                _("That seat is still connected. Close the table in the other browser.")
            )
        if seat.requests.filter(refused=False).count() >= MOST_OPEN_REQUESTS:
            raise NotAllowed
        SeatRequest.objects.filter(seat__match=match_id, user=user).delete()
        SeatRequest.objects.create(seat_id=seat.pk, user=user)


@transaction.atomic
def decide(*, match_id: int, user: User, request_id: int, approve: bool) -> None:
    if asked := SeatRequest.objects.filter(pk=request_id, seat__match=match_id).first():
        both = list(filter(None, [asked.user, asked.seat.user]))
        accounts.lock_users(*both)
        # The requester may be given the guest's name, and a rename updates all of a user's matches.
        # So lock both users' matches now, in id order, to avoid a deadlock.
        Match.objects.of_any(*both).lock()
    with changing(match_id) as change:
        request = SeatRequest.objects.filter(pk=request_id, seat__match=match_id).first()
        if request is None or request.refused:
            raise Refused(_("That request has been answered already."))
        if not may_decide(change, request.seat, user, hosting.connected(change)):
            raise NotAllowed
        if approve:
            ensure_may_play(request.user)
            seat = _ensure_claimable(change, request.seat_id, request.user)
            hand_over(change, seat, request.user)
            change.note_loss(seat.user_id, Loss.OTHER_BROWSER)
            _take_the_place_of(change, seat, request.user)
        else:
            request.refused = True
            request.save()


def _ensure_claimable(change: Change, seat_id: int, user: User) -> Seat:
    seat = next((seat for seat in claimable(change) if seat.pk == seat_id), None)
    if seat is None or seat.departure == Seat.Departure.REMOVED or change.seat_of(user):
        raise NotAllowed(_("That seat cannot be asked for."))
    seating.ensure_welcome(change.match, user)
    slow.ensure_room_for(change.match, user)
    if change.match.public:
        cooldowns.ensure_no_cooldown(user)
    return seat


def _take_the_place_of(change: Change, seat: Seat, user: User) -> None:
    """Record that `user` is the seat's guest in another browser, so inherits their sanctions."""
    assert seat.user is not None
    successions.record(earlier=seat.user, later=user, same_person=True)
    # Copy the guest's blocks, but only those on players at this table: `user` may be an impostor,
    # who must not learn whom else the guest has blocked.
    for block in seat.user.blocks.filter(blocked__seats__match=change.match.pk).exclude(
        blocked=user
    ):
        Block.objects.get_or_create(blocker=user, blocked_id=block.blocked_id)


def hand_over(change: Change, seat: Seat, user: User) -> None:
    assert seat.user is not None
    if user.is_guest and not user.guest_name:
        accounts.take_name_and_face(user=user, of=seat.user)
    if seat.user_id == change.match.host_id:
        change.set(host_id=user.pk)
    change.set_seat(seat, user=user)
    # If the guest left the match, move that LEFT event to the new user, so that
    # `leaving.come_back` can mark it as excused when they return.
    change.match.events.filter(kind=MatchEvent.Kind.LEFT, user=seat.user).update(user=user)
    for side, holder in (("from", seat.user), ("to", user)):
        change.add_event(
            MatchEvent.Kind.SEAT_HANDED_OVER, user=holder, seat=seat.index, detail=side
        )
    seat.requests.all().delete()
    if not seat.has_left:
        seat_taken.send(Match, match=change.match, user_id=user.pk)
    accounts.refresh_pages(user)
