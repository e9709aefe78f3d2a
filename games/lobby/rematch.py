from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils.translation import gettext_lazy as _

from accounts import blocks
from accounts.models import Sanction, User
from accounts.sanctions import ensure_may_play
from accounts.services import lock_acting_user
from games.bots import Level
from games.lobby.quick_match import queue
from games.matches import presence, seating, snapshots, tables
from games.matches.changes import Change, changing
from games.matches.creation import creating
from games.matches.refusals import NotOver
from games.matches.snapshots import Snapshot
from games.models import Match, Origin, Presence, Seat
from games.models.match import MatchQuerySet
from games.rules import SEAT_COUNTS
from khouki_site.common.refusals import NotAllowed, Refused


class WentAhead(Refused):
    reason = _("The others began the rematch without you.")


class NobodyLeft(Refused):
    reason = _("Nobody from this match can play a rematch.")


@transaction.atomic
def rematch(*, match_id: int, user: User) -> Match:
    """Open or join the rematch of a finished match. It is dealt once all players have joined."""
    lock_acting_user(user)
    ensure_may_play(user)
    # Locking the old match serialises concurrent requests, so only one rematch is created.
    with changing(_last_played(match_id, user)) as old:
        offered = rematch_of(old.match)
        _ensure_possible(old, offered, user)
        if not offered:
            seating.ensure_may_sit(user, public=old.match.public)
        with changing(offered.pk) if offered else _opening(old, host=user) as new:
            if new.match.is_waiting and not new.seat_of(user):
                tables.admit(new, user)
    return new.match


def rematch_of(match: Match) -> Match | None:
    return Match.objects.filter(previous=match.pk).select_related("host").first()


def obstacle(finished: Snapshot, user: User) -> Refused | None:
    """Return why the user cannot have a rematch, or None.

    Two brief obstacles are not checked: new matches being paused for maintenance, and the wait
    imposed on a user who keeps leaving public matches.
    """
    last_id = _last_played(finished.match.pk, user)
    if last_id != finished.match.pk:
        finished = snapshots.load(Match.objects.get(pk=last_id))
    try:
        ensure_may_play(user)
        _ensure_possible(finished, rematch_of(finished.match), user)
    except Refused as refusal:
        return refusal
    return None


def offer(finished: Match, user: User) -> Match | None:
    """Return the rematch that another player has opened, unless a block keeps the user out."""
    offered = rematch_of(finished)
    if not offered or not offered.is_waiting or offered.host_id == user.pk:
        return None
    return offered if blocks.may_meet(user, offered.seats.values_list("user", flat=True)) else None


def _ensure_possible(old: Snapshot | Change, offered: Match | None, user: User) -> None:
    old.require_seat(user)
    if not old.match.is_finished:
        raise NotOver
    if not old.match.policy.rematch:
        raise NotAllowed
    if offered and not offered.is_waiting and not offered.seats.filter(user=user).exists():
        raise WentAhead
    if not offered and len(_invited(old.seats, host=user)) < min(SEAT_COUNTS):
        raise NobodyLeft


def _last_played(match_id: int, user: User) -> int:
    """Follow the chain of rematches to the last one that the user finished, and return its id."""
    while later := Match.objects.finished().of(user).filter(previous=match_id).first():
        match_id = later.pk
    return match_id


def _invited(seats: Sequence[Seat], *, host: User) -> list[Seat]:
    """Return the seats to invite, leaving out the players whom the host has blocked.

    A player who has blocked the host is included, or the host could tell that they are blocked.
    """
    blocked = blocks.blocked_by(host)
    able = [seat for seat in _able_to_play(seats) if seat.user_id not in blocked]
    coming = {seat.pk for seat in able}
    return [seat for seat in able if not seat.companion_of_id or seat.companion_of_id in coming]


def _able_to_play(seats: Sequence[Seat]) -> list[Seat]:
    bans = Sanction.objects.bans_in_force()
    bans = bans.filter(user__in=[seat.user_id for seat in seats if seat.user_id])
    banned = set(bans.values_list("user", flat=True))
    return [
        seat
        for seat in seats
        if not seat.user or (seat.user.is_active and seat.user_id not in banned)
    ]


@contextmanager
def _opening(old: Change, *, host: User) -> Iterator[Change]:
    """Create the rematch, copying the finished match's settings and bots."""
    tables.NEW_TABLES.hit(host.pk)
    last = old.match
    with creating(
        origin=Origin.REMATCH,
        host=host,
        size=len(_invited(old.seats, host=host)),
        public=last.public,
        clock=last.clock,
        previous=last,
    ) as new:
        for seat in old.seats:
            if seat.bot:
                seating.seat_bot(new, Level(seat.bot), earlier_wins=seat.series_wins)
        yield new


@transaction.atomic
def find_others(*, match_id: int, user: User) -> Match | None:
    """Leave the table and join the quick match queue. If that is refused, the seat is kept."""
    lock_acting_user(user)  # To avoid deadlocks, lock the user before the match and queue ticket.
    tables.leave(match_id=match_id, user=user)
    return queue.search(user=user)


def awaited(table: Snapshot) -> list[tuple[Seat, bool]]:
    """List the players yet to join a rematch, and whether each has the old match's page open."""
    if (previous := table.match.previous_id) is None:
        return []
    missing = Seat.objects.filter(match=previous, user__isnull=False).select_related("user")
    missing = missing.exclude(user__in=[seat.user_id for seat in table.people])
    # A MatchEvent on the undealt rematch means that its user was removed or gave their seat away.
    missing = missing.exclude(user__in=table.match.events.exclude(user=None).values("user"))
    present = presence.attendance_at([previous])[previous].users
    # A player who is kept out by a block cannot join, so they are shown as offline.
    seated = [seat.user_id for seat in table.people if seat.user_id]
    present -= blocks.avoided_by_any(seated)
    return [(seat, seat.user_id in present) for seat in _able_to_play(list(missing))]


def offered_to(user: User) -> MatchQuerySet:
    """Return the rematches that this user may join and whose host has the table open."""
    host_is_there = Presence.objects.filter(match=OuterRef("pk"), user=OuterRef("host"))
    offers = (
        Match.objects.unfinished().exclude(state=Match.State.PLAYING).filter(Exists(host_is_there))
    )
    offers = offers.filter(previous__seats__user=user).exclude(seats__user=user)
    offers = offers.filter(~Exists(user.sanctions.bans_in_force()))
    return offers.exclude(events__user=user).exclude(seats__user__in=blocks.avoided_by(user))
