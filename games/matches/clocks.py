"""Handles expired match deadlines. Several processes can safely try the same deadline."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.sanctions import ensure_may_play
from games.matches import deadlines, endings, leaving, seating, slow, statements, turns
from games.matches.changes import Change, changing
from games.matches.events import Loss
from games.matches.presence import Shard
from games.matches.refusals import HasLeft, StaleMove
from games.models import Match, Presence, Pulse, Seat, StoredMove
from games.models.match import IS_SLOW, MatchQuerySet
from khouki_site.common.refusals import Refused

TIMEOUTS_TO_HURRY = HURRIED_MOVES = TIMEOUTS_TO_LEAVE = 3
PULSE_EVERY = timedelta(seconds=1)
OUTAGE = timedelta(seconds=3)  # A longer gap between heartbeats means no server was running.
# After an outage this long, slow matches' deadlines are postponed at once. Shorter outages are
# totalled in `Pulse.short_outages`, and added to a slow match's turn only when its time runs out.
LONG_OUTAGE = timedelta(minutes=10)
CLOCK_SKEW = timedelta(seconds=10)  # A heartbeat further in the future came from a wrong clock.
# After a heartbeat gap this large the system time may be wrong, so clean-up jobs delay deleting.
LARGE_JUMP = timedelta(days=1)
TAKEN_OVER_AFTER = timedelta(seconds=1)  # Any worker may handle a deadline that is this overdue.
# A player whom an overloaded server kept waiting has their clock restarted, at most this often.
# It is half the shortest time per move.
RESTARTS_EVERY = timedelta(seconds=5)
MOST_AT_ONCE = 2000


class NotDue(Refused):
    reason = _("They still have time to move.")


def upcoming(*, until: datetime, shard: Shard) -> list[tuple[int, datetime]]:
    """The ids and deadlines of this shard's matches that are due by `until`, earliest first."""
    neglected = timezone.now() - TAKEN_OVER_AFTER
    due = statements.deadlines_until(until, most=MOST_AT_ONCE)
    return [(pk, when) for pk, when in due if pk % shard.of == shard.number or when < neglected]


def serve_deadline(*, match_id: int) -> datetime | None:
    """Handle the match's deadline and return the next one, or None if nothing was due."""
    try:
        with changing(match_id) as change:
            _serve(change)
    except (NotDue, Match.DoesNotExist):
        return None
    return change.match.deadline


def move_for_idle_player(*, match_id: int, user: User, number: int) -> None:
    """Let a bot move for an idle player at another player's request, in a match with no clock."""
    with changing(match_id) as change:
        seat, match = change.require_seat(user), change.match
        change.ensure_playing()
        ensure_may_play(user)
        if seat.has_left:
            raise HasLeft
        if number != match.move_count:
            raise StaleMove
        assert match.turn_started_at is not None
        idler = change.holder_of(change.on_turn)
        in_view = Presence.objects.filter(room=match.room_id, user=idler.user_id)
        is_away = match.policy.part_of_an_evening and not in_view.exists()
        wait = deadlines.AWAY_AFTER if is_away else deadlines.IDLE_AFTER
        is_idle = change.now - match.turn_started_at >= wait
        if match.clock or not is_idle or idler == seat or change.on_turn.played_by_bot:
            raise NotDue
        if is_away:
            leaving.mark_as_left(change, idler, Seat.Departure.NO_SHOW, excused=True)
        turns.add_bot_move(change, by=StoredMove.By.BOT)


@transaction.atomic
def beat_pulse() -> None:
    """Record a heartbeat, and extend every deadline by any time that the site was down."""
    now = timezone.now()
    last = statements.last_pulse() or Pulse.objects.get_or_create(pk=1, defaults={"at": now})[0].at
    gap = now - last
    # Compare-and-swap: if several processes see the same gap, only one moves the deadlines.
    if -CLOCK_SKEW <= gap <= timedelta() or not statements.move_pulse(last, now):
        return
    if timedelta() < gap <= OUTAGE:
        return
    if abs(gap) > LARGE_JUMP:
        Pulse.objects.update(jumped_from=last, jumped_to=now)
    timed = Match.objects.filter(deadline__isnull=False)
    if OUTAGE < gap < LONG_OUTAGE:
        timed = timed.exclude(IS_SLOW)
        Pulse.objects.update(short_outages=F("short_outages") + gap)
    if gap > OUTAGE:
        _shift(timed.exclude(turn_started_at__gt=now - OUTAGE), gap, now)
    else:  # The server's clock was set back.
        _shift(timed.filter(turn_started_at__gt=now), gap, now)


def restartable(*, codes: Collection[str]) -> list[int]:
    """Return ids of the matches whose turn clock may be restarted to make up for server delays."""
    started = Q(turn_started_at__lt=timezone.now() - RESTARTS_EVERY)
    return (
        Match.objects.playing()
        .filter(started, code__in=codes)
        .exclude(Q(clock=None) | IS_SLOW)
        .ids_in_lock_order()
    )


@transaction.atomic
def restart(*, match_ids: Sequence[int]) -> None:
    for match_id in match_ids:
        with changing(match_id) as change:
            change.set(clock_shifts=change.match.clock_shifts + 1)
            if change.match.is_playing and not change.on_turn.played_by_bot:
                change.set(turn_started_at=change.now)


def _shift(matches: MatchQuerySet, by: timedelta, now: datetime) -> None:
    matches.lock()
    matches.update(
        deadline=F("deadline") + by,
        turn_started_at=F("turn_started_at") + by,
        version=F("version") + 1,
        clock_shifts=F("clock_shifts") + 1,
        changed_at=now,
    )


def _serve(change: Change) -> None:
    if change.match.deadline is None or change.match.deadline > change.now:
        raise NotDue
    if change.match.is_waiting:
        for seat in change.people:
            change.note_loss(seat.user_id, Loss.TABLE_CLOSED)
        seating.close(change)
    elif change.on_turn.played_by_bot:
        turns.add_bot_move(change, by="" if change.on_turn.bot else StoredMove.By.BOT)
    elif change.match.clock is None:
        endings.end(change, Match.EndReason.ABANDONED)
    elif change.match.is_slow:
        _serve_slow_turn(change)
    else:
        _time_out(change, change.on_turn)


def _serve_slow_turn(change: Change) -> None:
    """Extend the turn by the site's downtime during it, or time the player out if still late."""
    match, total = change.match, slow.short_outages()
    assert match.turn_started_at
    assert match.turn_ends_at
    owed = max(total - (match.short_outages_seen or timedelta()), timedelta())
    if match.turn_ends_at + owed <= change.now:
        _time_out(change, change.on_turn)
    else:
        change.set(
            turn_started_at=match.turn_started_at + owed,
            short_outages_seen=total,
            clock_shifts=match.clock_shifts + 1,
        )


def _time_out(change: Change, seat: Seat) -> None:
    never_moved = not change.has_moved(seat)
    if never_moved and change.match.policy.no_show_abandons:
        leaving.mark_as_left(change, seat, Seat.Departure.CLOCK)
        endings.end(change, Match.EndReason.ABANDONED)
        return
    if never_moved and change.match.policy.part_of_a_round:
        leaving.mark_as_left(change, seat, Seat.Departure.CLOCK)
        turns.add_bot_move(change, by=StoredMove.By.CLOCK)
        return
    hurried = seat.timeouts + 1 >= TIMEOUTS_TO_HURRY and not change.match.is_slow
    seat = change.set_seat(
        seat,
        timeouts=seat.timeouts + 1,
        timeouts_in_a_row=seat.timeouts_in_a_row + 1,
        hurried_moves=HURRIED_MOVES if hurried else 0,
    )
    turns.add_bot_move(change, by=StoredMove.By.CLOCK)
    # Players who share a phone leave together, and only once all of them keep timing out.
    in_a_row = min(other.timeouts_in_a_row for other in change.on_phone_with(seat))
    if change.match.is_playing and in_a_row >= TIMEOUTS_TO_LEAVE:
        leaving.depart(change, change.holder_of(seat), Seat.Departure.CLOCK)
