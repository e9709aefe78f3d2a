import codecs
import logging
import time
from collections.abc import Callable, Mapping

from django.conf import settings
from django.db import connection
from django.http import Http404, HttpResponse
from django.utils import translation
from django.utils.cache import patch_cache_control, patch_vary_headers

from khouki_site.common import counters, errors, zones
from khouki_site.common.addresses import client_address
from khouki_site.common.admission import largest_upload
from khouki_site.common.fields import LARGEST_ID
from khouki_site.common.htmx import HtmxRequest
from khouki_site.common.limits import RateLimit
from khouki_site.common.outages import DATABASE_AWAY
from khouki_site.common.refusals import Invalid, Refused, TryAgain

Handler = Callable[[HtmxRequest], HttpResponse]

# These limits are high because a mobile carrier puts thousands of users behind one IP address, and
# each polling page makes 40 requests a minute.
READS = RateLimit("reads", 12_000, 60)
WRITES = RateLimit("writes", 3_000, 60)

logger = logging.getLogger(__name__)


def language_of(cookies: Mapping[str, str]) -> str:
    """Return the language cookie's choice, or Persian by default. Accept-Language is ignored."""
    chosen = cookies.get(settings.LANGUAGE_COOKIE_NAME, "")
    return chosen if chosen in dict(settings.LANGUAGES) else settings.LANGUAGE_CODE


def timed(get_response: Handler) -> Handler:
    def middleware(request: HtmxRequest) -> HttpResponse:
        began = time.monotonic()
        response = get_response(request)
        counters.REQUESTS.labels(response.status_code).observe(time.monotonic() - began)
        return response

    return middleware


def chosen_language(get_response: Handler) -> Handler:

    def middleware(request: HtmxRequest) -> HttpResponse:
        language = language_of(request.COOKIES)
        with translation.override(language), zones.override(request.COOKIES.get(zones.COOKIE, "")):
            response = get_response(request)
        response.headers.setdefault("Content-Language", language)
        return response

    return middleware


def utf8_only(get_response: Handler) -> Handler:
    """Reject other charsets: Django would use any codec that a request names, even hex or UTF-7."""

    def middleware(request: HtmxRequest) -> HttpResponse:
        if codecs.lookup(request.encoding or "utf-8").name != "utf-8":
            return errors.refused(request, Invalid())
        return get_response(request)

    return middleware


def protective_headers(get_response: Handler) -> Handler:
    def middleware(request: HtmxRequest) -> HttpResponse:
        response = get_response(request)
        # Safari 15's CSP 'self' excludes WebSockets, so name their origin. Not on error responses,
        # because get_host() raises on a bad Host header.
        sockets = ""
        if response.status_code < 400:
            sockets = f" {'wss' if request.is_secure() else 'ws'}://{request.get_host()}"
        response["Content-Security-Policy"] = (
            f"default-src 'self'; connect-src 'self'{sockets}; object-src 'none'; "
            "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
        )
        # Responses may be personal or go stale, so by default browsers must not store them, even
        # for the Back button. js/page.js does the same for the back/forward cache.
        if "Cache-Control" not in response:
            patch_cache_control(response, private=True, no_store=True)
        patch_vary_headers(response, ["Cookie", "HX-Request"])
        return response

    return middleware


class RefusalMiddleware:
    """Rate-limits every request, and turns a `Refused` exception into an error response."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HtmxRequest) -> HttpResponse:
        try:
            if request.path != "/healthz":  # The health check is exempt from rate limits.
                (WRITES if request.method == "POST" else READS).hit(client_address(request))
            if "\0" in request.path:  # PostgreSQL rejects NUL characters in queries.
                raise Invalid
        except Refused as refusal:
            return errors.refused(request, refusal)
        failed_before = connection.errors_occurred
        response = self.get_response(request)
        # {% if %} swallows database errors, so check for one to avoid sending an incomplete page.
        is_page = request.method == "GET" and "html" in response.get("Content-Type", "")
        if is_page and connection.errors_occurred and not failed_before:
            return errors.refused(request, TryAgain())
        return response

    def process_view(
        self, request: HtmxRequest, view: object, args: object, kwargs: Mapping[str, object]
    ) -> HttpResponse | None:
        if any(isinstance(value, int) and value > LARGEST_ID for value in kwargs.values()):
            raise Http404  # An id this large would make SQLite's driver raise OverflowError.
        if request.method == "POST" and request.FILES and not largest_upload(view):
            return errors.refused(request, Invalid())
        return None

    def process_exception(self, request: HtmxRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, DATABASE_AWAY):
            logger.warning("A request failed", exc_info=error)
            error = TryAgain()
        return errors.refused(request, error) if isinstance(error, Refused) else None
