"""Language, theme and text size are stored in cookies, so anonymous visitors have them too.

An account's saved preferences are synced to each of its browsers. LAST_SEEN_COOKIE holds the values
at the last sync, to distinguish a change made in this browser from one made elsewhere.
"""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import translation

from accounts.models import User
from khouki_site.common.htmx import HtmxRequest
from khouki_site.common.middleware import Handler, language_of

COOKIES = {"language": settings.LANGUAGE_COOKIE_NAME, "theme": "theme", "text_size": "text_size"}
LAST_SEEN_COOKIE = "saved_preferences"


def of_browser(request: HttpRequest) -> dict[str, str]:
    theme = request.COOKIES.get(COOKIES["theme"], "")
    size = request.COOKIES.get(COOKIES["text_size"], "")
    return {
        "language": language_of(request.COOKIES),
        "theme": theme if theme in User.Theme.values else User.Theme.AUTO,
        "text_size": size if size in User.TextSize.values else User.TextSize.NORMAL,
    }


def at_sign_in(request: HttpRequest, user: User) -> dict[str, str]:
    """The account's preferences, overridden by any chosen in this browser while signed out."""
    seen = _last_seen(request)
    return _saved(user) | {
        name: value
        for name, value in of_browser(request).items()
        if COOKIES[name] in request.COOKIES and value != seen.get(name)
    }


def for_new_user(request: HttpRequest) -> dict[str, Any]:
    return {**of_browser(request), "sound": request.COOKIES.get("sound") != "false"}


def remember(response: HttpResponse, chosen: dict[str, Any]) -> None:
    """Write the chosen language, theme and text size to cookies. Other keys are ignored."""
    for name in COOKIES.keys() & chosen:
        _set_cookie(response, COOKIES[name], chosen[name])


def follow_account(get_response: Handler) -> Handler:
    """Middleware that applies the preference changes that the user saved in another browser."""

    def middleware(request: HtmxRequest) -> HttpResponse:
        saved, seen = _saved(request.user), _last_seen(request)
        news = {
            COOKIES[name]: value for name, value in saved.items() if seen.get(name, value) != value
        }
        if news:
            request.COOKIES |= news
            with translation.override(language := language_of(request.COOKIES)):
                response = get_response(request)
            response.headers.setdefault("Content-Language", language)
        else:
            response = get_response(request)
        # Read the account's preferences again, because the view may have changed them.
        now_seen = ".".join(_saved(request.user).values())
        if now_seen and now_seen != request.COOKIES.get(LAST_SEEN_COOKIE):
            news[LAST_SEEN_COOKIE] = now_seen
        for cookie in news.keys() - response.cookies:
            _set_cookie(response, cookie, news[cookie])
        return response

    return middleware


def context(request: HttpRequest) -> dict[str, Any]:
    chosen = of_browser(request)
    return {"theme": chosen["theme"], "text_size": chosen["text_size"]}


def _saved(user: object) -> dict[str, str]:
    is_account = isinstance(user, User) and user.is_registered
    return {name: getattr(user, name) for name in COOKIES} if is_account else {}


def _last_seen(request: HttpRequest) -> dict[str, str]:
    seen = request.COOKIES.get(LAST_SEEN_COOKIE)
    return dict(zip(COOKIES, seen.split("."), strict=False)) if seen else {}


def _set_cookie(response: HttpResponse, name: str, value: str) -> None:
    response.set_cookie(
        name,
        value,
        max_age=settings.LANGUAGE_COOKIE_AGE,
        secure=settings.LANGUAGE_COOKIE_SECURE,
        samesite="Lax",
    )
