"""The queue of reviews, in the database. A unique constraint lets only one run at a time."""

from datetime import timedelta
from functools import lru_cache
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from games.bots.review import Review
from games.bots.review.result import VERSION
from games.matches.refusals import NotOver
from games.models import Match, StoredReview
from khouki_site.common.limits import RateLimit

State = StoredReview.State

NEW_REVIEWS = RateLimit("reviews", 300, 3600)  # Allows for a school sharing one IP address.
LEASE = timedelta(seconds=20)
MOST_ATTEMPTS = 3
REST_AFTER_FAILURE = timedelta(minutes=5)
SHORT_QUEUE = 2


def ask_for(*, match: Match, asker: str) -> StoredReview:
    """Return the match's review, queueing it if it is new, outdated or due a retry after failing.

    Raises NotOver or TooFast.
    """
    if not match.is_finished:
        raise NotOver
    rows, now = StoredReview.objects.defer("result").filter(pk=match.pk), timezone.now()
    if (stored := rows.annotate(version=F("result__version")).first()) is None:
        NEW_REVIEWS.hit(asker)
        return rows.get_or_create(match_id=match.pk)[0]
    is_outdated = stored.state == State.DONE and stored.version != VERSION
    if is_outdated:
        NEW_REVIEWS.hit(asker)
    if is_outdated or (
        stored.state == State.FAILED and stored.touched_at < now - REST_AFTER_FAILURE
    ):
        # Keep any old result until it is replaced, so that its pages work in the meantime.
        unchanged = rows.filter(state=stored.state, asked_at=stored.asked_at)
        unchanged.update(state=State.WAITING, attempts=0, asked_at=now)
        return rows.get()
    return stored


def ask_if_quiet(*, match: Match) -> StoredReview | None:
    """Queue a review that nobody has opened yet, but only if the queue is short."""
    if not match.is_finished:
        raise NotOver
    rows = StoredReview.objects.defer("result")
    if (stored := rows.filter(pk=match.pk).first()) or _unfinished().count() >= SHORT_QUEUE:
        return stored
    return rows.get_or_create(match_id=match.pk)[0]


def ahead_of(stored: StoredReview) -> int:
    return _unfinished().filter(asked_at__lt=stored.asked_at).count()


def result_of(match: Match) -> Review:
    """The match's latest result. Raises StoredReview.DoesNotExist if it has none yet."""
    stored = StoredReview.objects.defer("result").get(pk=match.pk, result__isnull=False)
    return _result(match.code, stored.asked_at, stored.state)


def claim_next() -> StoredReview | None:
    """Claim the oldest waiting review, unless another is running. An expired claim is requeued."""
    now = timezone.now()
    if working := StoredReview.objects.filter(state=State.WORKING).first():
        if abs(now - working.touched_at) < LEASE:
            return None
        requeue(claim=working)
    waiting = StoredReview.objects.filter(state=State.WAITING)
    if (oldest := waiting.order_by("asked_at").first()) is None:
        return None
    try:
        with transaction.atomic():
            taken = waiting.filter(pk=oldest.pk, attempts=oldest.attempts).update(
                state=State.WORKING, attempts=F("attempts") + 1, touched_at=now
            )
    except IntegrityError:
        return None
    oldest.attempts += 1
    return oldest if taken else None


def renew(*, claim: StoredReview) -> bool:
    """Extend the claim's lease. False if it has expired and been requeued."""
    return bool(_held(claim).update(touched_at=timezone.now()))


def finish(*, claim: StoredReview, result: dict[str, Any]) -> None:
    _held(claim).update(state=State.DONE, result=result)


def requeue(*, claim: StoredReview) -> None:
    """Move a failed review to the back of the queue, or mark it FAILED after MOST_ATTEMPTS."""
    state, now = State.WAITING if claim.attempts < MOST_ATTEMPTS else State.FAILED, timezone.now()
    _held(claim).update(state=state, asked_at=now, touched_at=now)


def _unfinished() -> QuerySet[StoredReview]:
    return StoredReview.objects.filter(state__in=(State.WAITING, State.WORKING))


def _held(claim: StoredReview) -> QuerySet[StoredReview]:
    return StoredReview.objects.filter(pk=claim.pk, state=State.WORKING, attempts=claim.attempts)


@lru_cache(maxsize=64)
def _result(code: str, *cache_key: object) -> Review:
    """`cache_key` is unused here. It changes when a review is redone, so the cache misses."""
    result = StoredReview.objects.get(match__code=code).result
    assert result is not None
    return Review.from_json(result)
