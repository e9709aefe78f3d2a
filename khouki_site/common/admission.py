"""Decorators that choose a view's lane (thread pool), and cancellation on client disconnect."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from django.conf import settings
from django.http import HttpResponse
from django.urls import Resolver404, resolve
from django.views.decorators.debug import sensitive_post_parameters

from khouki_site.common import lanes
from khouki_site.common.lanes import Lane, Priority

T = TypeVar("T")
View = TypeVar("View", bound=Callable[..., Any])


@dataclass(frozen=True)
class Route:
    """A view decorator that sets the lane (thread pool) and the priority of its requests."""

    lane: Lane = lanes.REQUESTS
    priority: Priority = Priority.PAGE
    is_page: bool = True  # False for views that scripts fetch and users do not navigate to.
    # Builds the response to send if the view has not finished within the lane's `max_wait`.
    fallback: Callable[[], HttpResponse] | None = None

    def __call__(self, view: View) -> View:
        view.route = self  # type: ignore[attr-defined]
        return view


leads_to_a_table = Route(priority=Priority.TABLE)
fetched_by_script = Route(is_page=False)
polled = Route(priority=Priority.POLL, is_page=False)
file_download = Route(priority=Priority.DOWNLOAD, is_page=False)


def takes_password(view: View) -> View:
    """Run the view's POSTs in their own lane (hashing is slow), and hide their data in reports."""
    return Route(lanes.PASSWORDS)(sensitive_post_parameters()(view))


class ClientGone(Exception):
    pass


def route_of(path: str, method: str | None) -> Route:
    route: Route = getattr(_view_at(path), "route", Route())
    return Route() if route.lane is lanes.PASSWORDS and method != "POST" else route


def takes_upload(*, most_bytes: int) -> Callable[[View], View]:
    """Let a view accept one uploaded file. Its URL also needs a limit in deploy/khouki.caddy."""

    def decorate(view: View) -> View:
        view.largest_upload = most_bytes  # type: ignore[attr-defined]
        return view

    return decorate


def largest_upload(view: object) -> int:
    return getattr(view, "largest_upload", 0)


def largest_body(path: str) -> int:
    """Return the request body limit for this path in bytes: form fields plus any allowed upload."""
    fields: int = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    return fields + largest_upload(_view_at(path))


def _view_at(path: str) -> object:
    try:
        return resolve(path).func
    except Resolver404:
        return None


async def unless_client_leaves(work: Awaitable[T], receive: Callable[[], Awaitable[Any]]) -> T:
    """Await `work`. If the client disconnects first, cancel the work and raise ClientGone.

    Call this only after the request body is read, when the next ASGI message must be a disconnect.
    """
    working, leaving = asyncio.ensure_future(work), asyncio.ensure_future(receive())
    leaving.add_done_callback(lambda _: working.cancel())
    try:
        return await working
    finally:
        # If the client left, raise even if the work finished: no later receive() would report it.
        if not leaving.cancel():
            raise ClientGone from None
