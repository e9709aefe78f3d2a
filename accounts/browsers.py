"""A signed cookie that lists the users whom a browser was recently signed in as.

It is written during a session, not at sign-out, so it is there however the session ends.
"""

from datetime import UTC, datetime, timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from accounts import successions
from accounts.models import User
from accounts.models.succession import REMEMBERED_FOR

COOKIE = "recent_users"
MOST_USERS = 5
REWRITTEN_AFTER = timedelta(days=1)


def recent_users(request: HttpRequest) -> dict[int, datetime]:
    """When each user id was last seen in this browser."""
    seen = _seen(request)
    users = User.objects.filter(reference__in=seen).values_list("pk", "reference")
    return {user_id: seen[reference] for user_id, reference in users}


def remember(request: HttpRequest, response: HttpResponse, user: User) -> None:
    seen, now = _seen(request), timezone.now()
    if user.reference in seen and now - seen.pop(user.reference) < REWRITTEN_AFTER:
        return
    latest = [(user.reference, now), *seen.items()][:MOST_USERS]
    response.set_signed_cookie(
        COOKIE,
        ".".join(f"{reference}-{int(at.timestamp())}" for reference, at in latest),
        max_age=REMEMBERED_FOR,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def link_new_user(request: HttpRequest, user: User) -> None:
    """Record that a new user replaces this browser's recent users, and inherits their sanctions."""
    seen = recent_users(request)
    for earlier in User.objects.filter(pk__in=seen).exclude(pk=user.pk):
        successions.record(
            earlier=earlier,
            later=user,
            same_person=earlier.is_deleted,
            last_seen=seen[earlier.pk],
        )


def _seen(request: HttpRequest) -> dict[int, datetime]:
    """Parse the cookie into {User.reference: time last seen}, newest first."""
    signed = request.get_signed_cookie(COOKIE, default="") or ""
    entries = (map(int, entry.split("-")) for entry in signed.split(".") if entry)
    seen = {reference: datetime.fromtimestamp(seconds, UTC) for reference, seconds in entries}
    return {reference: at for reference, at in seen.items() if timezone.now() - at < REMEMBERED_FOR}
