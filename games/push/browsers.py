"""The cookie that links a browser to its push subscription, even across sessions."""

import re
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac

from accounts.models import User
from accounts.visitors import visitor
from games.push import subscriptions
from khouki_site.common import zones
from khouki_site.common.htmx import HtmxRequest
from khouki_site.common.middleware import Handler

COOKIE = "push"


def token_of(request: HttpRequest) -> str:
    found = re.match(r"[0-9a-f]{64}", request.COOKIES.get(COOKIE, ""))
    return found[0] if found else ""


def was_turned_on(request: HttpRequest, user: User) -> bool:
    """Whether this user turned push on in this browser, even if its subscription has lapsed."""
    return request.COOKIES.get(COOKIE) == _cookie(token_of(request), user)


def remember(response: HttpResponse, *, token: str, user: User) -> None:
    response.set_cookie(
        COOKIE,
        _cookie(token, user),
        max_age=settings.SESSION_COOKIE_AGE,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def follow_browser(get_response: Handler) -> Handler:
    """Middleware that keeps a push subscription in step with the browser's user and time zone."""

    def middleware(request: HtmxRequest) -> HttpResponse:
        token = token_of(request)
        user_before = visitor(request) if token else None
        response = get_response(request)
        if not token or COOKIE in response.cookies:
            return response
        if (user := visitor(request)) is None:
            if user_before:  # They signed out, which turns push off.
                response.delete_cookie(COOKIE, samesite="Lax")
        elif not was_turned_on(request, user):
            if subscriptions.renew(token=token, user=user, zone=str(zones.of_reader())):
                remember(response, token=token, user=user)
            else:
                response.delete_cookie(COOKIE, samesite="Lax")
        return response

    return middleware


def unsubscribe_browser(*, request: HttpRequest, **signal: Any) -> None:
    if token := token_of(request):
        subscriptions.unsubscribe(token=token)


def _cookie(token: str, user: User) -> str:
    state = f"{user.pk}:{user.get_session_auth_hash()}:{zones.of_reader()}"
    return f"{token}.{salted_hmac('khouki.push', state, algorithm='sha256').hexdigest()[:16]}"
