"""Live pages over plain HTTP, for networks that break WebSockets.

A page says which digest it has. A view answers its first poll, and any that finds a change. While
nothing changes, `UnchangedPolls` answers on the event loop, with no thread and no query.
"""

import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from functools import partial
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.translation import get_language

from accounts.models import User
from accounts.visitors import visitor
from games.live.hub import hub
from games.live.notice import notice
from games.table import updates
from games.table.scenes import Scene

PRESENT_FOR = 7  # Seconds after a poll. Pages poll at least every 4.
MOST_POLLERS = 10_000


class Polled(NamedTuple):
    """What a view tells `UnchangedPolls` about the poll that it answered."""

    user: User | None
    language: str
    scene: Scene | None  # None for the lobby.
    current_version: Callable[[], str | None]  # Runs on the event loop. None means unknown.


class Poller:
    """A page that polls. The hub keeps its room current, as it does for a socket."""

    def __init__(self, polled: Polled) -> None:
        self.user, self.language, scene, self._current_version = polled
        self.seen_at, self._account_changed = time.monotonic(), False
        self.cleanup = ExitStack()
        match_id = scene.snapshot.match.pk if scene else None
        self.cleanup.enter_context(hub.attending(self, match_id))
        if scene and match_id:
            hub.open_room(scene).pollers.add(self)
            self.cleanup.callback(hub.leave, self, match_id)

    async def check_account(self) -> None:
        self._account_changed = True  # Its next poll goes to the view, which checks the session.

    def current_digest(self) -> str | None:
        version = None if self._account_changed else self._current_version()
        return version and _digest(version, self.user, self.language)


_pollers: dict[tuple[str, bytes], Poller] = {}  # By path and Cookie header.


class UnchangedPolls:
    """ASGI middleware."""

    def __init__(self, application: Any) -> None:
        self.application = application

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        key = scope["path"], dict(scope["headers"]).get(b"cookie", b"")
        if (poller := _pollers.get(key)) and scope["method"] == "GET":
            poller.seen_at, digest = time.monotonic(), poller.current_digest()
            if digest and scope["query_string"] == f"have={digest}".encode():
                await _send_unchanged(send, digest)
                return
        await self.application(scope, receive, send)
        if polled := scope.get("polled"):
            await _remember(key, polled)


def table_poll(request: HttpRequest, scene: Scene) -> HttpResponse:
    match_id = scene.snapshot.match.pk
    render = partial(updates.fragments, scene, visitor(request), get_language())
    return poll_response(
        request, _version_of(scene), render, lambda: _version_of(hub.rooms[match_id].scene), scene
    )


def poll_response(
    request: HttpRequest,
    version: str,
    render: Callable[[], Iterable[str]],
    current_version: Callable[[], str | None],
    scene: Scene | None = None,
) -> HttpResponse:
    """What the socket would send, or 204 without rendering if the page has this version."""
    user, language = visitor(request), get_language()
    getattr(request, "scope", {})["polled"] = Polled(user, language, scene, current_version)
    digest = _digest(version, user, language)
    if request.GET.get("have") == digest:
        return HttpResponse(status=204, headers=_headers(digest))
    return HttpResponse("".join(render()), headers=_headers(digest))


async def forget_silent_pollers() -> None:
    cutoff = time.monotonic() - PRESENT_FOR
    for key in [key for key, poller in _pollers.items() if poller.seen_at < cutoff]:
        _pollers.pop(key).cleanup.close()


async def _remember(key: tuple[str, bytes], polled: Polled) -> None:
    earlier = _pollers.get(key)
    if earlier or len(_pollers) < MOST_POLLERS:
        _pollers[key] = Poller(polled)
        if earlier:
            earlier.cleanup.close()
        if polled.scene:
            await hub.open_room(polled.scene).advance(polled.scene)


async def _send_unchanged(send: Any, digest: str) -> None:
    headers = _headers(digest) | {"Cache-Control": "no-store"}
    encoded = [(name.encode(), value.encode()) for name, value in headers.items()]
    await send({"type": "http.response.start", "status": 204, "headers": encoded})
    await send({"type": "http.response.body"})


def _version_of(scene: Scene) -> str:
    return ".".join(map(str, scene.versions))


def _digest(version: str, user: User | None, language: str) -> str:
    return f"{version}-{language}" + (f"-{user.pk}.{user.access_version}" if user else "")


def _headers(digest: str) -> dict[str, str]:
    now = str(updates.milliseconds(timezone.now()))
    return {"X-Digest": digest, "X-Now": now, "X-Notice": notice.stamp}
