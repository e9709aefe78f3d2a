"""Moving a guest's matches to the existing account that they sign in to."""

from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import blocks
from accounts.models import User
from accounts.sanctions import Sanctioned, ensure_may_chat, ensure_may_play
from games.matches import cooldowns, handovers, seating, slow
from games.matches.changes import Change, changing
from games.matches.events import Loss
from games.models import Match, MatchEvent, Seat, SeatRequest
from khouki_site.common.refusals import Refused


def carry_matches(*, guest: User, user: User) -> None:
    """Move the guest's seats to the account where allowed, as signing in ends the guest session."""
    SeatRequest.objects.filter(user=guest).delete()
    _carry_finished(guest, user)
    for match_id in Match.objects.unfinished().of(guest).ids_in_lock_order():
        with changing(match_id) as change:
            seat = change.require_seat(guest)
            if _may_carry(change, seat, guest, user):
                handovers.hand_over(change, seat, User.objects.get(pk=user.pk))
                continue
            if not seat.has_left and not change.seat_of(user):
                change.note_loss(user.pk, Loss.SIGNING_IN)
            if change.match.is_waiting:  # Free the seat: nobody can act as the guest any more.
                seating.vacate(change, seat)


def warnings(guest: User) -> list[str]:
    """Warn of matches that may not transfer. The wording is vague so as not to reveal a block."""
    shared = Seat.objects.filter(match__seats__user=guest, user__kind=User.Kind.REGISTERED)
    found = []
    if shared.exists():
        found.append(_("A match in which that account has a seat too stays behind."))
    if Match.objects.unfinished().of(guest).exists():
        found.append(_seat_warning(guest))
    return found


def _seat_warning(guest: User) -> str:
    try:
        ensure_may_chat(guest)
    except Sanctioned:
        return _("Because of your sanction, you will lose your seat in unfinished matches.")
    return _(
        "You will lose your seat in an unfinished match if that account may not sit at its table. "
        "To be safe, finish the match first."
    )


def _carry_finished(guest: User, user: User) -> None:
    movable = Match.objects.finished().of(guest).exclude(seats__user=user)
    movable.update(version=F("version") + 1, changed_at=timezone.now())
    movable.filter(host=guest).update(host=user)
    MatchEvent.objects.filter(match__in=movable, user=guest).update(user=user)
    Seat.objects.filter(match__in=movable, user=guest).update(user=user)


def _may_carry(change: Change, seat: Seat, guest: User, user: User) -> bool:
    """Whether the account may take the seat: no sanction, cooldown, removal or block forbids it."""
    if seat.departure == Seat.Departure.REMOVED or change.seat_of(user):
        return False
    others = {person.user_id for person in change.people} - {guest.pk}
    # Once play has begun, the user keeps the seat even if their account has blocked an opponent.
    if change.match.is_playing:
        others -= blocks.blocked_by(user)
    try:
        ensure_may_chat(guest)
        ensure_may_play(user)
        slow.ensure_room_for(change.match, user)
        if change.match.public and not seat.has_left:
            cooldowns.ensure_no_cooldown(user)
    except Refused:
        return False
    return blocks.may_meet(user, others) and not seating.was_removed(change.match, user)
