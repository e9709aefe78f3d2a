"""Opening a table, and the actions available in its waiting room."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from accounts import services as accounts
from accounts.models import User
from accounts.names import name_key
from accounts.sanctions import ensure_may_play, ensure_name_was_not_removed
from games.bots import Level
from games.matches import hosting, phones, seating
from games.matches.changes import Change, changing
from games.matches.creation import creating, deal
from games.matches.events import Loss, guest_renaming, seat_taken
from games.models import Match, MatchEvent, Member, Origin, Seat, TimeControl
from games.models.match import IS_SLOW
from games.rules import Ruleset
from khouki_site.common.limits import RateLimit
from khouki_site.common.refusals import NotAllowed, Refused

NEW_TABLES = RateLimit("tables", 60, 3600)
MOST_WAITING_TABLES = 5


@transaction.atomic
def open_table(
    *, host: User, size: int, public: bool, clock: int | None, ruleset: Ruleset
) -> Match:
    if public and not host.is_registered:
        raise NotAllowed(_("Public tables are opened with an account. You can open a room."))
    is_slow = TimeControl(clock).is_slow
    if public and is_slow:
        raise Refused(_("Only a private table can have days for a move."))
    # Slow tables can wait for days, so they have a separate limit and are not counted here.
    waiting = Match.objects.filter(host=host, state=Match.State.WAITING).exclude(IS_SLOW)
    if not is_slow and waiting.count() >= MOST_WAITING_TABLES:
        raise Refused(_("Several of your tables are still waiting. Use or leave one of them."))
    ensure_may_host(host, public=public)
    with creating(
        origin=Origin.TABLE, host=host, size=size, public=public, clock=clock, ruleset=ruleset
    ) as change:
        seating.seat_person(change, host)
    return change.match


@transaction.atomic
def play_bot(*, user: User, level: Level = Level.NORMAL, size: int = 2, ruleset: Ruleset) -> Match:
    ensure_may_host(user)
    with creating(origin=Origin.BOT, host=user, size=size, ruleset=ruleset) as change:
        seating.seat_person(change, user)
        while len(change.seats) < size:
            seating.seat_bot(change, level)
        deal(change)
    return change.match


@transaction.atomic
def play_on_one_phone(*, user: User, names: Sequence[str], ruleset: Ruleset) -> Match:
    """Start a match for the named people, seated in order. The first name is the user's own."""
    ensure_may_host(user)
    for name in names:
        ensure_name_was_not_removed(name, user=user)
    with creating(origin=Origin.PHONE, host=user, size=len(names), ruleset=ruleset) as change:
        seating.seat_person(change, user, given_name=names[0])
        for name in names[1:]:
            phones.seat_companion(change, change.seats[0], name)
        deal(change)
    return change.match


@transaction.atomic
def join(*, match_id: int, user: User) -> None:
    accounts.lock_acting_user(user)
    with changing(match_id) as change:
        if not change.seat_of(user):  # Joining twice is harmless.
            admit(change, user)


def admit(change: Change, user: User) -> None:
    match = change.match
    change.ensure_waiting()
    seating.ensure_may_sit(user, public=match.public)
    seating.ensure_welcome(match, user)
    if before := Seat.objects.filter(match=match.previous_id, user=user).first():
        seating.seat_person(
            change, user, earlier_wins=before.series_wins, given_name=before.given_name
        )
        phones.bring_companions(change, change.seats[-1], before=before)
    else:
        seating.seat_person(change, user)
    seat_taken.send(Match, match=match, user_id=user.pk)
    if match.policy.deals_when_full and len(change.seats) == match.size:
        deal(change)
    else:
        seating.end_searches(change)


def name_guest(*, guest: User, name: str) -> None:
    """Set a guest's name, unless a guest at their tables, or anyone in their rooms, has it."""
    ensure_may_play(guest)
    beside = Seat.objects.filter(match__in=Match.objects.unfinished().of(guest))
    if _has_guest_named(beside.exclude(user=guest), name):
        raise seating.NameAtTable(_("A guest at one of your tables has this name. Pick another."))
    rooms = Member.objects.of(guest).values("room")
    others = Member.objects.inside().filter(room__in=rooms).exclude(user=guest)
    names = others.values_list("given_name", "user__guest_name", "user__username")
    if any(
        name_key(given or own or account or "") == name_key(name) for given, own, account in names
    ):
        raise seating.NameAtTable(_("Someone in one of your rooms has this name. Pick another."))
    guest_renaming.send(User, guest=guest, name=name)
    accounts.name_guest(guest=guest, name=name)


def ensure_name_is_free(match: Match, name: str) -> None:
    if _has_guest_named(Seat.objects.filter(match=match.pk), name):
        raise seating.NameAtTable


def _has_guest_named(seats: QuerySet[Seat], name: str) -> bool:
    names = seats.values_list("given_name", "user__guest_name")
    return any(name_key(given or own or "") == name_key(name) for given, own in names)


def leave(*, match_id: int, user: User) -> None:
    with changing(match_id) as change:
        change.ensure_waiting()
        seating.vacate(change, change.require_seat(user))


def add_bot(*, match_id: int, user: User, level: Level, last_seat_id: int | None = None) -> None:
    """Seat a bot, unless one of this level was added after `last_seat_id` (a double tap)."""
    with changing(match_id) as change:
        change.ensure_waiting(host=user)
        newer = [seat for seat in change.seats if last_seat_id and seat.pk > last_seat_id]
        if all(seat.bot != level for seat in newer):
            seating.seat_bot(change, level)


def remove(*, match_id: int, user: User, seat_id: int) -> None:
    with changing(match_id) as change:
        own = change.seat_of(user)
        shares_phone = own and any(seat.pk == seat_id for seat in change.on_phone_with(own))
        change.ensure_waiting(host=None if shares_phone else user)
        seat = _seat(change, seat_id)
        if seat.user and seat.user != user:
            _put_out(change, seat)
        else:
            seating.vacate(change, seat)


def _put_out(change: Change, seat: Seat) -> None:
    change.add_event(MatchEvent.Kind.REMOVED, user=seat.user)
    change.note_loss(seat.user_id, Loss.HOST)
    seating.vacate(change, seat)


def part_after_block(*, user: User, other: User, **signal: Any) -> None:
    """On `block_added`, leave shared waiting rooms or, as their host, remove the blocked user."""
    shared = Match.objects.filter(state=Match.State.WAITING).of(user).of(other)
    for match_id in shared.ids_in_lock_order():
        with changing(match_id) as change:
            own, theirs = change.seat_of(user), change.seat_of(other)
            if not (own and theirs and change.match.is_waiting):
                continue
            if change.match.host_id == user.pk:
                _put_out(change, theirs)
            else:
                seating.vacate(change, own)


def readmit_after_block(*, user: User, other: User, since: datetime, **signal: Any) -> None:
    """On `block_lifted`, let `other` rejoin the waiting tables that the block removed them from."""
    removals = MatchEvent.objects.filter(kind=MatchEvent.Kind.REMOVED, user=other, at__gte=since)
    removals.filter(match__host=user, match__state=Match.State.WAITING).delete()


def removed_from(match: Match) -> QuerySet[User]:
    removals = match.events.filter(kind=MatchEvent.Kind.REMOVED)
    return User.objects.filter(pk__in=removals.values("user"), is_active=True).order_by("pk")


def readmit(*, match_id: int, user: User, removed_id: int) -> None:
    """Let a player whom the host removed from the table sit down again."""
    with changing(match_id) as change:
        change.ensure_waiting(host=user)
        change.match.events.filter(kind=MatchEvent.Kind.REMOVED, user=removed_id).delete()


def mark_youngest(*, match_id: int, user: User, seat_id: int, marked: bool) -> None:
    """Mark or unmark the youngest player, who moves first."""
    with changing(match_id) as change:
        change.ensure_waiting(host=user)
        chosen = _seat(change, seat_id)
        if chosen.youngest == marked:
            return
        for seat in [seat for seat in change.seats if seat.youngest or seat == chosen]:
            change.set_seat(seat, youngest=not seat.youngest)


def set_ruleset(*, match_id: int, user: User, ruleset: Ruleset) -> None:
    with changing(match_id) as change:
        change.ensure_waiting(host=user)
        if not change.match.may_change_rules:
            raise NotAllowed(_("The game at this table cannot be changed."))
        change.set(ruleset=ruleset.name)


def start(*, match_id: int, user: User, seats_seen: int | None = None) -> None:
    """Deal to the filled seats. Refuse if someone left since the page showed `seats_seen`."""
    with changing(match_id) as change:
        stands_in = hosting.stands_in(change, user, hosting.connected(change))
        change.ensure_waiting(host=None if stands_in else user)
        ensure_may_play(user)
        if seats_seen and len(change.seats) < seats_seen:
            raise Refused(_("Someone has just left the table. Have another look."))
        if len(change.seats) < min(change.match.rules.seat_counts):
            raise Refused(_("It takes two to play. Invite someone, or add a bot."))
        if user.pk != change.match.host_id and (absent := hosting.left_out(change)):
            change.note_loss(absent[0].user_id, Loss.AWAY)
            # Unseat the absent host, who would only time out. This also unseats their companions.
            seating.vacate(change, absent[0])
        deal(change)


def ensure_may_host(host: User, *, public: bool = False) -> None:
    accounts.lock_acting_user(host)
    seating.ensure_may_sit(host, public=public)
    NEW_TABLES.hit(host.pk)


def _seat(change: Change, seat_id: int) -> Seat:
    for seat in change.seats:
        if seat.pk == seat_id:
            return seat
    raise Refused(_("That player is no longer at the table."))
