"""The queue of push messages, stored in `Subscription.due_at`. Any process may send from it."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import DateTimeField, QuerySet, Value
from django.db.models.functions import Coalesce, Greatest, Least
from django.utils import timezone

from games.inbox.models import Notification
from games.inbox.selectors import MOST_SHOWN
from games.push import messages, nights
from games.push.models import Subscription
from games.push.posting import Answer, Outcome
from khouki_site.common.outages import DATABASE_AWAY

GRACE = timedelta(seconds=20)  # Non-urgent pushes wait, in case the user reads them on the site.
SPACING = timedelta(seconds=10)  # The minimum time between two messages to one browser.
CLAIM = timedelta(minutes=5)  # How long a delivery stays locked, in case its process dies.
FIRST_RETRY = timedelta(minutes=1)
MOST_TRIES = 6

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Delivery:
    subscription: Subscription
    message: messages.Message | None  # None if there is nothing to send, or it is the user's night.
    covers_until: datetime


def subscribed_among(user_ids: Iterable[int]) -> set[int]:
    return set(Subscription.objects.filter(user__in=user_ids).values_list("user", flat=True))


@transaction.atomic
def mark_due(urgency_by_user: Mapping[int, bool]) -> None:
    now = timezone.now()
    rows = Subscription.objects.filter(user__in=urgency_by_user).order_by("pk")
    # Lock in id order, as `claim` does, to avoid deadlocks.
    list(rows.select_for_update().values_list("pk"))
    for urgent, moment in ((True, now), (False, now + GRACE)):
        users = [user for user, urgency in urgency_by_user.items() if urgency == urgent]
        _make_due(Subscription.objects.filter(user__in=users), moment)


def next_due() -> dict[str, datetime]:
    """Return the earliest due time for each push service that has messages waiting."""
    waiting = Subscription.objects.filter(due_at__isnull=False).order_by("due_at")
    times = waiting.values_list("due_at", flat=True)
    first = {service: times.filter(service=service).first() for service in settings.PUSH_SERVICES}
    return {service: moment for service, moment in first.items() if moment}


def due(service: str, *, most: int) -> list[Delivery]:
    now = timezone.now()
    rows = Subscription.objects.filter(service=service, due_at__lte=now).select_related("user")
    return [_prepare(subscription, now) for subscription in rows.order_by("due_at")[:most]]


@transaction.atomic
def claim(deliveries: Iterable[Delivery]) -> list[Delivery]:
    """Lock and return the deliveries that no other process has taken since they were read."""
    until = timezone.now() + CLAIM
    return [
        delivery
        for delivery in sorted(deliveries, key=lambda delivery: delivery.subscription.pk)
        if _row(delivery)
        .filter(not_before=delivery.subscription.not_before)
        .update(not_before=until, due_at=until)
    ]


def settle(delivery: Delivery, answer: Answer | None) -> None:
    """Update the subscription after a push. `answer` is None if no request was made."""
    subscription, row, now = delivery.subscription, _row(delivery), timezone.now()
    if not subscription.is_signed_in or (answer and answer.outcome == Outcome.GONE):
        row.delete()
    elif answer is None and nights.is_night(now, subscription.zone):
        row.update(due_at=nights.next_time(nights.END, now, subscription.zone), not_before=now)
    elif answer and answer.outcome in (Outcome.THROTTLED, Outcome.FAILED):
        retry = now + max(answer.retry_after, FIRST_RETRY * 2**subscription.failures)
        if subscription.failures + 1 < MOST_TRIES:
            row.update(due_at=retry, not_before=retry, failures=subscription.failures + 1)
        else:
            _finish(delivery, not_before=retry)
    else:
        _finish(delivery, not_before=now + SPACING if answer else now)


def _prepare(subscription: Subscription, now: datetime) -> Delivery:
    if not subscription.is_signed_in or nights.is_night(now, subscription.zone):
        return Delivery(subscription, None, subscription.told_until)
    unread = _unread(subscription, since=subscription.told_until).select_related("match", "sender")
    lines = list(unread.order_by("-posted_at")[:MOST_SHOWN])
    covers_until = lines[0].posted_at if lines else subscription.told_until
    try:
        message = messages.compose(subscription, lines, now)
    except DATABASE_AWAY:
        raise
    except Exception:  # A notification that fails to render must not block the queue.
        logger.exception("Cannot word a push message")
        message = None
    return Delivery(subscription, message, covers_until)


def _finish(delivery: Delivery, *, not_before: datetime) -> None:
    row, told_until = _row(delivery), delivery.covers_until
    row.update(due_at=None, not_before=not_before, failures=0, told_until=told_until)
    # The update cleared `due_at`, so queue again if a notification arrived during the send.
    if _unread(delivery.subscription, since=told_until).exists():
        _make_due(row, timezone.now() + SPACING)


def _make_due(subscriptions: QuerySet[Subscription], moment: datetime) -> None:
    wanted = Value(moment, DateTimeField())
    subscriptions.update(due_at=Greatest("not_before", Least(Coalesce("due_at", wanted), wanted)))


def _unread(subscription: Subscription, *, since: datetime) -> QuerySet[Notification]:
    return Notification.objects.current().filter(
        user=subscription.user_id, read=False, posted_at__gt=since
    )


def _row(delivery: Delivery) -> QuerySet[Subscription]:
    return Subscription.objects.filter(pk=delivery.subscription.pk)
