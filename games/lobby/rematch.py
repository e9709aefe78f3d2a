from django.db import transaction
from django.db.models import Exists, OuterRef

from accounts.models import User
from accounts.services import raise_access_version
from games.bots import Level
from games.lobby.quick_match import queue
from games.matches import presence, seating, tables
from games.matches.changes import changing
from games.matches.refusals import NotOver
from games.matches.snapshots import Snapshot
from games.models import Match, Presence, Seat
from games.models.match import MatchQuerySet


def rematch(*, match_id: int, user: User) -> Match:
    """The next table of the same players, which deals as soon as all of them have come."""
    # Holding the old match makes two taps at once take turns, so they find the same new one.
    with changing(match_id) as old:
        old.seat_of(user)
        if not old.match.is_finished:
            raise NotOver
        match, is_new = Match.objects.get_or_create(
            previous_id=match_id,
            defaults={
                "origin": Match.Origin.REMATCH,
                "host_id": user.pk,
                "ruleset": old.match.ruleset,
                "size": old.match.size,
                "public": old.match.public,
                "clock": old.match.clock,
            },
        )
        with changing(match.pk) as new:
            if is_new:
                tables.NEW_TABLES.hit(user.pk)
                for seat in old.seats:
                    if seat.bot:
                        seating.seat_bot(new, Level(seat.bot), earlier_wins=seat.series_wins)
            if new.match.is_waiting and not new.find_seat(user):
                tables.admit(new, user)
    return new.match


@transaction.atomic
def find_others(*, match_id: int, user: User) -> Match | None:
    """Leave for a quick match, or keep the seat if that is refused. Gives what `search` does."""
    raise_access_version(user)  # The user, the match, and then the ticket: the order of locks.
    tables.leave(match_id=match_id, user=user)
    return queue.search(user=user)


def awaited(table: Snapshot) -> list[tuple[Seat, bool]]:
    """The last match's people who have not come, and whether each still has its page open."""
    if (previous := table.match.previous_id) is None:
        return []
    missing = Seat.objects.filter(match=previous, bot="").select_related("user")
    missing = missing.exclude(user__in=[seat.user_id for seat in table.people])
    # Before the deal, an event is a removal or a seat that changed hands.
    missing = missing.exclude(user__in=table.match.events.exclude(user=None).values("user"))
    present = presence.attendance_at([previous])[previous].users
    return [(seat, seat.user_id in present) for seat in missing]


def offered_to(user: User) -> MatchQuerySet:
    """Rematches at which the host is waiting for this user right now."""
    host_is_there = Presence.objects.filter(match=OuterRef("pk"), user=OuterRef("host"))
    offers = Match.objects.filter(Exists(host_is_there), state=Match.State.WAITING)
    offers = offers.filter(previous__seats__user=user).exclude(seats__user=user)
    offers = offers.exclude(events__user=user).exclude(host__in=user.blocks.values("blocked"))
    return offers.exclude(host__in=user.blocked_by.values("blocker"))
