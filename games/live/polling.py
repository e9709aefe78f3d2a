"""Live pages over plain HTTP, for networks that break WebSockets.

Each poll sends a digest: a string of the versions that the page shows. A view answers the first
poll, and any after a change. `UnchangedPolls` answers the rest, with no thread and no query.
"""

import asyncio
import time
from contextlib import AsyncExitStack
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.translation import get_language

from accounts.visitors import visitor
from games.live import pages
from games.live.notice import notice
from games.live.pages import Content, OpenPage
from games.live.visits import visits
from games.table import updates
from khouki_site.common import groups
from khouki_site.common.dates import milliseconds

PRESENT_FOR = 7  # Seconds that a page counts as open after a poll. Polls are at most 4 s apart.
MOST_POLLERS = 10_000


def poll_response(request: HttpRequest, content: Content) -> HttpResponse:
    """Answer a poll with what a socket would send, or with 204 if the page already has that."""
    user, language = visitor(request), get_language()
    digest = f"{content.version}-{language}-{updates.account_marker(user)}"
    page = OpenPage(user, content, is_hidden="hidden" in request.GET)
    getattr(request, "scope", {})["poller"] = Poller(page, digest)
    if request.GET.get("have") == digest:
        return HttpResponse(status=204, headers=_headers(digest))
    html = "".join(map(str, content.seen_by(user, language)))
    return HttpResponse(html, headers=_headers(digest))


class Poller:
    """A page that polls. It joins the same groups as a consumer, to learn of the next change."""

    def __init__(self, page: OpenPage, digest: str) -> None:
        self.page, self.digest = page, digest
        self.next_query = f"have={digest}{'&hidden' if page.is_hidden else ''}".encode()
        self.polled_at = time.monotonic()

    def start(self) -> None:
        self._end_presence = visits.track_presence(self.page)
        self._change = asyncio.create_task(self._wait_for_a_message())

    def stop(self) -> None:
        self._change.cancel()
        self._end_presence()

    @property
    def is_current(self) -> bool:
        return not self._change.done()

    async def _wait_for_a_message(self) -> None:
        layer, user = groups.layer(), self.page.user
        user_group = groups.of_user(user.pk) if user else None
        channel = await layer.new_channel()
        async with AsyncExitStack() as cleanup:
            pages.add(self.page)
            cleanup.callback(pages.discard, self.page)
            for group in filter(None, [*self.page.groups, user_group]):
                await layer.group_add(group, channel)
                cleanup.push_async_callback(layer.group_discard, group, channel)
            await layer.receive(channel)


_pollers: dict[tuple[str, bytes], Poller] = {}  # Keyed by path and Cookie header.


class UnchangedPolls:
    """ASGI middleware that answers a poll with 204 if nothing has changed since the last one."""

    def __init__(self, application: Any) -> None:
        self.application = application

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        key = scope["path"], dict(scope["headers"]).get(b"cookie", b"")
        if (poller := _pollers.get(key)) and scope["method"] == "GET":
            poller.polled_at = time.monotonic()
            if poller.is_current and scope["query_string"] == poller.next_query:
                await _send_unchanged(send, poller.digest)
                return
        await self.application(scope, receive, send)
        if poller := scope.get("poller"):
            _remember(key, poller)


async def forget_silent_pollers() -> None:
    cutoff = time.monotonic() - PRESENT_FOR
    for key in [key for key, poller in _pollers.items() if poller.polled_at < cutoff]:
        _pollers.pop(key).stop()


def _remember(key: tuple[str, bytes], poller: Poller) -> None:
    if earlier := _pollers.pop(key, None):
        earlier.stop()
    if len(_pollers) < MOST_POLLERS:
        _pollers[key] = poller
        poller.start()


async def _send_unchanged(send: Any, digest: str) -> None:
    headers = _headers(digest) | {"Cache-Control": "no-store"}
    encoded = [(name.encode(), value.encode()) for name, value in headers.items()]
    await send({"type": "http.response.start", "status": 204, "headers": encoded})
    await send({"type": "http.response.body"})


def _headers(digest: str) -> dict[str, str]:
    now = str(milliseconds(timezone.now()))
    return {"X-Digest": digest, "X-Now": now, "X-Notice": notice.marker}
