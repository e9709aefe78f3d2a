from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import User
from accounts.services import lock_acting_user, refresh_pages
from games import ratings
from games.matches import searches, seating
from games.models import Match, Origin, Ticket
from khouki_site.common import sql
from khouki_site.common.limits import RateLimit

# A ticket not renewed for this long is left out of pairing. An open page renews it every second.
FRESH_FOR = timedelta(seconds=3)
KEPT_FOR = timedelta(minutes=2)
BOT_OFFERED_AFTER = timedelta(seconds=15)
SEARCHES = RateLimit("searches", 30, 60)


@transaction.atomic
def search(*, user: User, size: int | None = None) -> Match | None:
    """Join the queue. If the user is already in a quick match, return that match instead."""
    SEARCHES.hit(user.pk)
    lock_acting_user(user)  # Serialises concurrent requests.
    refresh_pages(user)  # Show the search in the user's other tabs too.
    ticket = Ticket.objects.select_for_update().filter(user=user).first()
    playing = Match.objects.playing().filter(origin=Origin.QUICK)
    if match := playing.filter(seats__user=user, seats__left_at=None).first():
        return match
    seating.ensure_may_sit(user, public=True)
    if ticket:
        # Count the old search as given up only if it expired, not on a double tap or size change.
        if (ticket.seen_at or ticket.created_at) < timezone.now() - FRESH_FOR:
            searches.give_up(Ticket.objects.filter(pk=ticket.pk))
        ticket.delete()
    Ticket.objects.create(
        user=user,
        size=size,
        points=ratings.points_of(user.pk),
        met_enough=sorted(ratings.met_enough(user.pk)),
        created_at=timezone.now(),
    )
    return None


def renew(*, user: User) -> None:
    """Keep the user's ticket active while they have a page open that can redirect to a match."""
    Ticket.objects.filter(user=user, match=None).update(seen_at=timezone.now())


def suspend(*, user: User) -> None:
    """Deactivate the ticket when a page closes. Any other open page renews it within a second."""
    Ticket.objects.filter(user=user, match=None).update(seen_at=timezone.now() - FRESH_FOR)


@transaction.atomic
def cancel(*, user: User) -> None:
    refresh_pages(user)
    searches.give_up(Ticket.objects.filter(user=user))


def drop_ticket(*, user: User) -> None:
    """Delete the ticket even if paired, so a banned or deleted user is not sent to the match."""
    Ticket.objects.filter(user=user).delete()


def waiting() -> QuerySet[Ticket]:
    now = timezone.now()  # Tickets dated well ahead are stale too: the system clock was set back.
    return Ticket.objects.filter(
        match=None, seen_at__gt=now - FRESH_FOR, seen_at__lt=now + FRESH_FOR
    )


def is_empty() -> bool:
    fresh = "SELECT 1 FROM games_ticket WHERE match_id IS NULL AND seen_at > %s LIMIT 1"
    return not sql.select(fresh, timezone.now() - FRESH_FOR)


def clear_old_tickets() -> None:
    cutoff = timezone.now() - KEPT_FOR
    old = Ticket.objects.filter(created_at__lt=cutoff).exclude(seen_at__gte=cutoff)
    searches.give_up(old)
    old.delete()
