"""Creates and removes notifications.

These functions lock users only after the commit, so a caller holding a match lock cannot deadlock.
"""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Model, QuerySet
from django.utils import timezone

from accounts.models import User
from accounts.services import refresh_pages
from games.inbox.kinds import Kind
from games.inbox.models import Notification
from games.inbox.signals import lines_posted
from games.models import Match

KEPT = timedelta(days=30)

Subject = Model | str  # A notification's topic: a model instance, or any string key.


def post(
    kind: type[Kind],
    *,
    to: Iterable[int],
    about: Subject,
    sender: User | None = None,
    facts: dict[str, Any] | None = None,
    until: datetime | None = None,
) -> None:
    """Notify the user ids in `to`, replacing any notification they have on the same subject."""
    now = timezone.now()
    fields = {
        "kind_name": kind.name,
        "match_id": about.pk if isinstance(about, Match) else None,
        "sender_id": sender.pk if sender else None,
        "facts": facts or {},
        "read": False,
        "posted_at": now,
        "expires_at": until or now + KEPT,
    }
    user_ids = sorted(set(to))
    lines = Notification.objects.bulk_create(
        [
            Notification(user_id=user_id, subject=subject_key(about), **fields)
            for user_id in user_ids
        ],
        update_conflicts=True,
        unique_fields=["subject", "user"],
        update_fields=list(fields),
    )
    if lines:
        _refresh_after_commit(user_ids)
        transaction.on_commit(lambda: lines_posted.send(Notification, lines=lines), robust=True)


def withdraw(*kinds: type[Kind], about: Subject, to: Iterable[int] | None = None) -> None:
    """Delete the notifications on a subject, optionally only of `kinds` or for the users `to`."""
    lines = Notification.objects.filter(subject=subject_key(about))
    if kinds:
        lines = lines.filter(kind_name__in=[kind.name for kind in kinds])
    remove(lines if to is None else lines.filter(user__in=list(to)))


def remove(lines: QuerySet[Notification]) -> None:
    if user_ids := sorted(set(lines.values_list("user", flat=True))):
        lines.delete()
        _refresh_after_commit(user_ids)


def redraw(kind: type[Kind], *, about: Subject) -> None:
    """Make open pages fetch the matching notifications again, because their text has changed."""
    lines = Notification.objects.filter(subject=subject_key(about), kind_name=kind.name)
    _refresh_after_commit(sorted(lines.values_list("user", flat=True)))


def mark_as_read(lines: Iterable[Notification]) -> None:
    seen = [line.pk for line in lines if not line.read and not line.kind.needs_action]
    if seen:
        Notification.objects.filter(pk__in=seen).update(read=True)


def dismiss(*, user: User, line_id: int) -> None:
    line = user.inbox.current().filter(pk=line_id).first()
    if line and not line.kind.needs_action:
        remove(user.inbox.filter(pk=line_id))


def subject_key(subject: Subject) -> str:
    return subject if isinstance(subject, str) else f"{subject._meta.label_lower}:{subject.pk}"


def _refresh_after_commit(user_ids: list[int]) -> None:
    @transaction.atomic
    def refresh() -> None:
        refresh_pages(*(User(pk=user_id) for user_id in user_ids))

    transaction.on_commit(refresh, robust=True)
