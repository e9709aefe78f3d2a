"""Language and theme are cookies, so anonymous visitors have them too. Sign-in restores them."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from accounts.models import User
from khouki_site.common.middleware import language_of

THEME_COOKIE = "theme"


def of_browser(request: HttpRequest, *, or_else: User | None = None) -> dict[str, str]:
    """The language and theme in this browser's cookies, falling back on the `or_else` user's."""
    cookies = request.COOKIES
    if or_else:
        saved = {settings.LANGUAGE_COOKIE_NAME: or_else.language, THEME_COOKIE: or_else.theme}
        cookies = saved | cookies
    theme = cookies.get(THEME_COOKIE, "")
    return {
        "language": language_of(cookies),
        "theme": theme if theme in User.Theme.values else User.Theme.AUTO,
    }


def for_new_user(request: HttpRequest) -> dict[str, Any]:
    return {**of_browser(request), "sound": request.COOKIES.get("sound") != "false"}


def remember(response: HttpResponse, *, language: str, theme: str) -> None:
    for name, value in ((settings.LANGUAGE_COOKIE_NAME, language), (THEME_COOKIE, theme)):
        response.set_cookie(
            name,
            value,
            max_age=settings.LANGUAGE_COOKIE_AGE,
            secure=settings.LANGUAGE_COOKIE_SECURE,
            samesite="Lax",
        )


def context(request: HttpRequest) -> dict[str, Any]:
    return {"theme": of_browser(request)["theme"]}
