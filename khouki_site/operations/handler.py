"""Django's ASGI handler, with each request run from start to end as one job in a lane.

The stock handler starts a thread for every request, and skips its clean-up if it is cancelled.
"""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from io import BytesIO
from typing import Any

from django.conf import settings
from django.core import signals
from django.core.handlers.asgi import ASGIHandler, ASGIRequest
from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils import translation
from django_htmx.middleware import HtmxDetails

from khouki_site.common import counters, errors, lanes, resending
from khouki_site.common.admission import ClientGone, largest_body, route_of, unless_client_leaves
from khouki_site.common.lanes import Priority
from khouki_site.common.middleware import language_of
from khouki_site.common.refusals import Busy, FileTooLarge, Invalid, Refused, TryAgain

MOST_LARGE_BODIES = 16  # The most large request bodies (uploads) to hold in memory at once.


class LaneHandler(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        self._large_bodies = 0

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        with suppress(ClientGone):
            try:
                request, body = await _read_request(scope, receive)
                with self._limit_large_bodies(body):
                    response = await unless_client_leaves(self._answer_in_turn(request), receive)
            except Refused as refusal:
                response = _refuse_at_once(scope, refusal)
            if isinstance(response, StreamingHttpResponse) and not response.is_async:
                response.streaming_content = _stream_from_lane(iter(response), receive)
            await self.send_response(response, send)

    @contextmanager
    def _limit_large_bodies(self, body: bytes) -> Iterator[None]:
        is_large = len(body) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if is_large and self._large_bodies >= MOST_LARGE_BODIES:
            raise Busy
        self._large_bodies += is_large
        try:
            yield
        finally:
            self._large_bodies -= is_large

    async def _answer_in_turn(self, request: ASGIRequest) -> HttpResponseBase:
        """Get the response. A duplicate POST waits here for the original, holding no thread."""
        for pause in resending.PAUSES:
            if not isinstance(response := await self._answer(request), resending.StillRunning):
                return response
            await asyncio.sleep(pause)
        raise TryAgain

    async def _answer(self, request: ASGIRequest) -> HttpResponseBase:
        route = route_of(request.path_info, request.method)
        answer = route.lane.run(
            partial(self._respond, request), route.priority, path=request.path_info
        )
        if route.fallback is None:
            return await answer
        try:
            return await asyncio.wait_for(answer, route.lane.max_wait)
        except (Busy, TimeoutError):
            return route.fallback()

    def _respond(self, request: ASGIRequest) -> HttpResponseBase:
        signals.request_started.send(sender=type(self), scope=request.scope)
        try:
            return self.get_response(request)
        finally:
            signals.request_finished.send(sender=type(self))


async def _read_request(scope: Any, receive: Any) -> tuple[ASGIRequest, bytes]:
    """Read the body and build the request. Raises Invalid, FileTooLarge or ClientGone."""
    body, more, usual = b"", True, settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    largest = largest_body(scope["path"]) if scope["method"] == "POST" else usual
    while more and len(body) <= largest:
        message = await receive()
        if message["type"] == "http.disconnect":
            raise ClientGone
        body, more = body + message.get("body", b""), message.get("more_body", False)
    try:
        request = ASGIRequest(scope, BytesIO(body))
        declared = int(request.META.get("CONTENT_LENGTH", 0))
    except Exception:  # A malformed header can make ASGIRequest() raise anything.
        raise Invalid from None
    if max(declared, len(body)) > largest:
        raise FileTooLarge(largest - usual) if largest > usual else Invalid
    return request, body


def _refuse_at_once(scope: Any, refusal: Refused) -> HttpResponse:
    """Build an error response on the event loop, without middleware, a thread or the database."""
    safe_headers = [header for header in scope["headers"] if header[0] != b"content-type"]
    request: Any = ASGIRequest(scope | {"headers": safe_headers, "query_string": b""}, BytesIO())
    request.htmx = HtmxDetails(request)
    with translation.override(language_of(request.COOKIES)):
        response = errors.refused(request, refusal)
    response["Cache-Control"] = "no-store"
    counters.REQUESTS.labels(response.status_code).observe(0)
    return response


async def _stream_from_lane(chunks: Iterator[bytes], receive: Any) -> AsyncIterator[bytes]:
    """Produce each chunk as a separate lane job, so a slow download holds no thread in between."""
    while True:
        pulling = lanes.REQUESTS.run(lambda: next(chunks, None), Priority.DOWNLOAD)
        with suppress(Busy):  # The headers are already sent, so retry instead of sending a 503.
            if (chunk := await unless_client_leaves(pulling, receive)) is None:
                return
            yield chunk
