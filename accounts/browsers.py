"""The users that a browser was recently signed in as, kept in a signed cookie.

It is written while they are signed in, so it does not matter how or where the session ends.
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
    """When each user id was last seen in this browser, the latest first."""
    signed = request.get_signed_cookie(COOKIE, default="") or ""
    entries = (map(int, entry.split("-")) for entry in signed.split(".") if entry)
    seen = {user_id: datetime.fromtimestamp(seconds, UTC) for user_id, seconds in entries}
    return {user_id: at for user_id, at in seen.items() if timezone.now() - at < REMEMBERED_FOR}


def remember(request: HttpRequest, response: HttpResponse, user: User) -> None:
    seen, now = recent_users(request), timezone.now()
    if user.pk in seen and now - seen.pop(user.pk) < REWRITTEN_AFTER:
        return
    latest = [(user.pk, now), *seen.items()][:MOST_USERS]
    response.set_signed_cookie(
        COOKIE,
        ".".join(f"{user_id}-{int(at.timestamp())}" for user_id, at in latest),
        max_age=REMEMBERED_FOR,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def link_new_user(request: HttpRequest, user: User) -> None:
    """Make a user who was just created in this browser the successor of its recent users."""
    seen = recent_users(request)
    for earlier in User.objects.filter(pk__in=seen).exclude(pk=user.pk):
        successions.record(
            earlier=earlier,
            later=user,
            same_person=earlier.is_deleted,
            last_seen=seen[earlier.pk],
        )
