from dataclasses import dataclass
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import auth
from django.http import HttpRequest

from accounts.models import User
from accounts.sessions import SessionStore
from games.live.connection import Close
from khouki_site.common import lanes
from khouki_site.common.addresses import address_behind
from khouki_site.common.admission import ClientGone, unless_client_leaves
from khouki_site.common.lanes import Priority
from khouki_site.common.limits import RateLimit
from khouki_site.common.outages import DATABASE_AWAY
from khouki_site.common.refusals import Busy, TooFast

OPENINGS = RateLimit("sockets", 1200, 60)


@dataclass
class SameOriginOnly:
    """Refuses sockets from other sites' pages.

    Channels' own validator ignores the port, and accepts any origin while ALLOWED_HOSTS is "*".
    """

    inner: Any

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if _is_own_origin(_header(scope, b"origin"), _header(scope, b"host")):
            await self.inner(scope, receive, send)
        else:
            await receive()
            await send({"type": "websocket.close"})


@dataclass
class LaneAuthMiddleware:
    """Sets scope["user"] to a User or None, and applies the rate limit on opening sockets.

    Channels' AuthMiddleware queues on one thread without a limit, so it cannot refuse a socket
    when the server is overloaded or the database hangs. This one runs in a lane, which can.
    """

    inner: Any

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        unread = [await receive()]  # The "websocket.connect" message, which the consumer needs.

        async def receive_from_start() -> Any:
            return unread.pop() if unread else await receive()

        job = lanes.REQUESTS.run(partial(_admit, scope), Priority.HANDSHAKE, path=scope["path"])
        try:
            scope["user"] = await unless_client_leaves(job, receive)
        except ClientGone:
            pass
        except (Busy, *DATABASE_AWAY):
            await send({"type": "websocket.close", "code": Close.TRY_AGAIN_LATER})
        except TooFast:
            await send({"type": "websocket.close"})
        else:
            await self.inner(scope, receive_from_start, send)


def session_user(cookies: dict[str, str]) -> User | None:
    """The user who is signed in with these cookies now, by Django's own session check."""
    request = HttpRequest()
    request.session = SessionStore(cookies.get(settings.SESSION_COOKIE_NAME))
    user = auth.get_user(request)
    return user if isinstance(user, User) else None


def _admit(scope: Any) -> User | None:
    peer = (scope.get("client") or [""])[0]
    OPENINGS.hit(address_behind(peer, _header(scope, b"x-forwarded-for")))
    return session_user(scope["cookies"])


def _is_own_origin(origin: str, host: str) -> bool:
    if settings.PUBLIC_URL:
        return bool(origin.lower() == settings.PUBLIC_URL.lower())
    try:
        return bool(host) and urlsplit(origin).netloc.lower() == host.lower()
    except ValueError:
        return False


def _header(scope: Any, name: bytes) -> str:
    return str(dict(scope["headers"]).get(name, b""), "latin-1")
