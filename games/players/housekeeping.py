"""Clearing away what nobody needs any more. The timekeeper calls it, so there is no cron job."""

from datetime import timedelta

from django.conf import settings
from django.contrib.sessions.models import Session
from django.utils import timezone

from accounts.models import User
from games.models import ChatMessage, Match

CLOSED_TABLES_KEPT = IDLE_GUESTS_KEPT = timedelta(days=2)
BATCH = 500  # Small enough not to hold up a move.


def clear_old_rows() -> bool:
    """Delete one batch of each kind. True if there may be more."""
    now = timezone.now()
    unneeded = [
        Session.objects.filter(expire_date__lt=now),
        ChatMessage.objects.filter(at__lt=now - timedelta(days=settings.CHAT_DAYS)),
        # A table or a guest stays for as long as its chat does.
        Match.objects.filter(
            state=Match.State.CLOSED, ended_at__lt=now - CLOSED_TABLES_KEPT, messages=None
        ),
        User.objects.filter(
            kind=User.Kind.GUEST,
            date_joined__lt=now - IDLE_GUESTS_KEPT,
            seats=None,
            chat_messages=None,
            sanctions=None,
            ticket=None,
        ),
    ]
    more = False
    for rows in unneeded:
        batch = list(rows.values_list("pk", flat=True)[:BATCH])
        rows.filter(pk__in=batch).delete()
        more |= len(batch) == BATCH
    return more
