"""The privacy page's list of cookies. A test fails if the site sets one that is not listed."""

from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.contrib.messages.storage.cookie import CookieStorage
from django.utils.translation import gettext as _

from accounts import browsers, guard, preferences
from accounts.models.succession import REMEMBERED_FOR
from games.lobby.views import BOT_COOKIE
from games.push import browsers as push
from khouki_site.common import zones
from khouki_site.common.dates import show_wait

SET_BY_SCRIPTS_FOR = timedelta(days=365)


@dataclass(frozen=True, slots=True)
class Cookies:
    names: tuple[str, ...]
    purpose: str
    lifetime: timedelta | None  # None means that the cookie is deleted once it is read.

    @property
    def how_long(self) -> str:
        return show_wait(self.lifetime) if self.lifetime else _("A moment")


def in_use() -> list[Cookies]:
    sign_in = timedelta(seconds=settings.SESSION_COOKIE_AGE)
    return [
        Cookies((settings.SESSION_COOKIE_NAME,), _("Keeps you signed in, as a guest too"), sign_in),
        Cookies(
            (settings.CSRF_COOKIE_NAME,),
            _("Stops other sites from pressing buttons in your name"),
            timedelta(seconds=settings.CSRF_COOKIE_AGE),
        ),
        Cookies(
            (*preferences.COOKIES.values(), preferences.LAST_SEEN_COOKIE, BOT_COOKIE),
            _("Your language, colours and text size, and the bot that you chose last"),
            timedelta(seconds=settings.LANGUAGE_COOKIE_AGE),
        ),
        Cookies(
            ("sound", zones.COOKIE),
            _("Whether sound is on, and your time zone"),
            SET_BY_SCRIPTS_FOR,
        ),
        Cookies((CookieStorage.cookie_name,), _("Carries a short message to the next page"), None),
        Cookies(
            (guard.COOKIE,),
            _("Lets you in while a stranger is guessing your password"),
            sign_in,
        ),
        Cookies((browsers.COOKIE,), _("Which players have used this browser"), REMEMBERED_FOR),
        Cookies(("sanctions",), _("Only after a mute or a ban: ties it to this browser"), sign_in),
        Cookies(
            (push.COOKIE,), _("Only with notifications on: ties them to this browser"), sign_in
        ),
    ]
