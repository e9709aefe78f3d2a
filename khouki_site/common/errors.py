"""Error pages. They touch neither the database nor the session, which may be what failed."""

import sys
from functools import lru_cache

from django.http import HttpResponse
from django.template.loader import render_to_string
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from khouki_site.common.htmx import HtmxRequest
from khouki_site.common.outages import outage_behind
from khouki_site.common.refusals import Busy, Invalid, NotAllowed, Refused, TooFast, TryAgain


def refusal_fragment(reason: object) -> str:
    """The HTML of the brief error message that htmx and WebSocket pages show."""
    return _rendered("error.html#refusal", get_language(), reason=str(reason))


def error_response(
    request: HtmxRequest, reason: object, status: int, *, expected: bool = False
) -> HttpResponse:
    if request.htmx:
        return HttpResponse(refusal_fragment(reason), status=status)
    fault, theme = None if expected else status, request.COOKIES.get("theme", "")[:5]
    page = _rendered("error.html", get_language(), reason=str(reason), fault=fault, theme=theme)
    return HttpResponse(page, status=status)


@lru_cache(maxsize=64)
def _rendered(template: str, language: str, **context: object) -> str:
    """Render with caching, because an overloaded server sends the same error thousands of times."""
    return render_to_string(template, context)


def refused(request: HtmxRequest, refusal: Refused) -> HttpResponse:
    expected = isinstance(refusal, Busy) or not isinstance(refusal, Invalid | TryAgain)
    response = error_response(request, refusal, refusal.status, expected=expected)
    if isinstance(refusal, TooFast):
        response["Retry-After"] = int(refusal.wait.total_seconds()) + 1
    elif isinstance(refusal, TryAgain):
        response["Retry-After"] = refusal.retry_after
        if request.method == "GET":  # The Refresh header makes the browser retry by itself.
            response["Refresh"] = refusal.retry_after
    return response


def bad_request(request: HtmxRequest, exception: Exception) -> HttpResponse:
    return refused(request, TryAgain() if outage_behind(exception) else Invalid())


def forbidden(request: HtmxRequest, exception: Exception) -> HttpResponse:
    return refused(request, NotAllowed())


def not_found(request: HtmxRequest, exception: Exception) -> HttpResponse:
    return error_response(request, _("We looked everywhere, but this page is not here."), 404)


def server_error(request: HtmxRequest) -> HttpResponse:
    # A database outage inside middleware skips process_exception(), so it is handled here.
    if outage_behind(sys.exception()):
        return refused(request, TryAgain())
    return error_response(request, _("Something broke on our side. Please try again."), 500)


def csrf_failure(request: HtmxRequest, reason: str = "") -> HttpResponse:
    advice = _("This page was too old, or cookies are off. Go back, reload it and try again.")
    return error_response(request, advice, 403)
