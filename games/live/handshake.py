"""Who is opening a socket, and whether they may."""

from dataclasses import dataclass, field
from typing import Any, Self
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import auth
from django.db.models import QuerySet
from django.http import HttpRequest, parse_cookie
from django.utils.crypto import constant_time_compare

from accounts.models import User
from accounts.sessions import SessionStore
from khouki_site.common import zones
from khouki_site.common.addresses import address_behind
from khouki_site.common.limits import RateLimit
from khouki_site.common.middleware import language_of
from khouki_site.common.prepared import prepared
from khouki_site.common.refusals import NotAllowed

OPENINGS = RateLimit("sockets", 1200, 60)


@dataclass(frozen=True, slots=True)
class Handshake:
    language: str
    zone: str
    address: str
    from_our_page: bool
    session_key: str | None = field(repr=False)

    @classmethod
    def of(cls, scope: Any) -> Self:
        headers = {
            name.decode("latin1"): value.decode("latin1") for name, value in scope["headers"]
        }
        cookies = parse_cookie(headers.get("cookie", ""))
        peer = (scope.get("client") or [""])[0]
        return cls(
            language=language_of(cookies),
            zone=cookies.get(zones.COOKIE, ""),
            address=address_behind(peer, headers.get("x-forwarded-for", "")),
            from_our_page=_is_ours(headers.get("origin", ""), headers.get("host", "")),
            session_key=cookies.get(settings.SESSION_COOKIE_NAME),
        )

    def admit(self) -> User | None:
        """Raises a refusal."""
        if not self.from_our_page:
            raise NotAllowed
        OPENINGS.hit(self.address)
        return self.user()

    def user(self) -> User | None:
        """Whoever the session belongs to now, by the same test as a page."""
        session = SessionStore(self.session_key)
        if user := _signed_in_user(session):
            return user
        request = HttpRequest()  # Django decides the other cases, and ends a stale session.
        request.session = session
        found = auth.get_user(request)
        return found if isinstance(found, User) else None


def _signed_in_user(session: SessionStore) -> User | None:
    """The usual case of `auth.get_user`, with a prepared query."""
    if (user_id := session.get(auth.SESSION_KEY)) and (found := _active_user(int(user_id))):
        signature = session.get(auth.HASH_SESSION_KEY, "")
        if constant_time_compare(signature, found[0].get_session_auth_hash()):
            return found[0]
    return None


@prepared
def _active_user(pk: int) -> QuerySet[User]:
    return User.objects.filter(pk=pk, is_active=True)


def _is_ours(origin: str, host: str) -> bool:
    # Channels' own validator ignores the port, and is off while any host is allowed.
    if settings.PUBLIC_URL:
        return bool(origin.lower() == settings.PUBLIC_URL.lower())
    try:
        return bool(host) and urlsplit(origin).netloc.lower() == host.lower()
    except ValueError:
        return False
