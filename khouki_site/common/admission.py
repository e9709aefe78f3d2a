"""Which lane serves a request, and dropping the request if its client leaves while it waits."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple, TypeVar

from django.conf import settings
from django.http import HttpResponse
from django.urls import Resolver404, resolve

from khouki_site.common import lanes
from khouki_site.common.lanes import Lane, Priority

T = TypeVar("T")
View = TypeVar("View", bound=Callable[..., Any])

_PASSWORD_FIELD = re.compile(rb'(^|&)password\d?=|name="password\d?"')


class Route(NamedTuple):
    lane: Lane = lanes.REQUESTS
    priority: Priority = Priority.PAGE
    # The answer if the view has given none within the lane's `max_wait`, even though it started.
    fallback: Callable[[], HttpResponse] | None = None


class ClientGone(Exception):
    pass


def served_by(
    lane: Lane,
    priority: Priority = Priority.PAGE,
    *,
    fallback: Callable[[], HttpResponse] | None = None,
) -> Callable[[View], View]:
    """Decorates a view that is not an ordinary page."""

    def decorate(view: View) -> View:
        view.route = Route(lane, priority, fallback)  # type: ignore[attr-defined]
        return view

    return decorate


def route_of(path: str, body: bytes) -> Route:
    """Any form with a password field is taken to hash it, so a new one needs no decorator."""
    view = _view_at(path)
    if not largest_upload(view) and _PASSWORD_FIELD.search(body):
        return Route(lanes.PASSWORDS)
    return getattr(view, "route", Route())


def takes_upload(*, most_bytes: int) -> Callable[[View], View]:
    """Decorates a view that takes one file. deploy/nginx.conf needs a location for it too."""

    def decorate(view: View) -> View:
        view.largest_upload = most_bytes  # type: ignore[attr-defined]
        return view

    return decorate


def largest_upload(view: object) -> int:
    return getattr(view, "largest_upload", 0)


def largest_body(path: str) -> int:
    """In bytes: a form's fields, and the file if this path takes one."""
    fields: int = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    return fields + largest_upload(_view_at(path))


def _view_at(path: str) -> object:
    try:
        return resolve(path).func
    except Resolver404:
        return None


async def unless_client_leaves(work: Awaitable[T], receive: Callable[[], Awaitable[Any]]) -> T:
    """Await `work`, or cancel it and raise ClientGone.

    Call it only where the next ASGI message can be nothing but a disconnection.
    """
    working, leaving = asyncio.ensure_future(work), asyncio.ensure_future(receive())
    leaving.add_done_callback(lambda _: working.cancel())
    try:
        return await working
    finally:
        # However the work ended: the disconnection has been read, and will not come again.
        if not leaving.cancel():
            raise ClientGone from None
