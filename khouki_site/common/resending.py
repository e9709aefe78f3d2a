"""Makes every form safe to submit twice: a duplicate gets the response to the first submission.

A duplicate is a POST with the same URL and fields as the browser's last one, from the same page.
The response is kept in the shared cache. It may hold a session cookie or a recovery code, so it is
encrypted, with a key derived from the browser's cookies and the form's fields.
"""

import pickle
import zlib
from base64 import urlsafe_b64encode
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from django.conf import settings
from django.http import HttpResponse
from django.urls import is_valid_path
from django.utils.crypto import salted_hmac

from khouki_site.common import lanes
from khouki_site.common.admission import route_of
from khouki_site.common.htmx import HtmxRequest
from khouki_site.common.middleware import Handler
from khouki_site.common.shared_cache import cached

View = TypeVar("View", bound=Callable[..., Any])

# js/page.js adds a random form_id to forms, to tell a resent POST from a new one with equal fields.
FORM_ID, CSRF_TOKEN = "form_id", "csrfmiddlewaretoken"
# Seconds to keep a response for replay. Brief if the form has no id: a repeat may be deliberate.
KEPT, KEPT_WITHOUT_ID = 600, 5
LOCK_LASTS = 30  # The lock expires after this many seconds, in case its process dies.
PAUSES = (0.05, 0.1, 0.2, 0.4, 0.8, 1, 1, 1.5, 0)  # Seconds between retries of a duplicate POST.
LARGEST_ANSWER = 32_000  # The largest response to cache, in bytes after compression and encryption.


class StillRunning(HttpResponse):
    """Tells the ASGI handler to retry a duplicate POST later, as the original is still running."""

    status_code = 409


def repeatable(view: View) -> View:
    """Exempt a view from duplicate detection, so that identical POSTs each run the view."""
    view.is_repeatable = True  # type: ignore[attr-defined]
    return view


def replay_on_resubmit(response: HttpResponse) -> HttpResponse:
    """Mark a response to be cached for duplicate POSTs, because the view cannot produce it again.

    Otherwise only redirects and successful htmx responses are cached, as others may be form errors.
    """
    response.must_be_replayed = True  # type: ignore[attr-defined]
    return response


def once_only(get_response: Handler) -> Handler:
    """Deduplicate POSTs. Must precede session and CSRF middleware, to replay their cookies too."""

    def middleware(request: HtmxRequest) -> HttpResponse:
        if request.method != "POST" or _is_repeatable(request):
            return get_response(request)
        form = Submission(request)
        if not form.is_from_a_form:
            form.forget_last()
            return get_response(request)
        if not cached(lambda cache: cache.add(form.lock_key, True, LOCK_LASTS)):
            return StillRunning()
        try:
            if (response := form.first_answer()) is None:
                form.forget_last()
                form.keep(response := get_response(request))
            return response
        finally:
            cached(lambda cache: cache.delete(form.lock_key))

    return middleware


class Submission:
    def __init__(self, request: HtmxRequest) -> None:
        self.request, posted = request, request.POST
        self.browser = _browser(request.COOKIES)
        # Identifies the page load. The CSRF token is the fallback, as it differs on every load.
        self.page = posted.get(FORM_ID) or posted.get(CSRF_TOKEN, "")
        fields = sorted(item for item in posted.lists() if item[0] not in (FORM_ID, CSRF_TOKEN))
        self.content = (request.get_full_path(), bool(request.htmx), fields)
        self.lock_key = f"form:lock:{_digest(self.browser, self.content).hex()}"

    @property
    def is_from_a_form(self) -> bool:
        """Whether to deduplicate this POST: true if its body has a form id or a CSRF token.

        Also true for password forms sent by script, whose response may hold a recovery code.
        """
        has_token = bool(self.page) or (
            "X-CSRFToken" in self.request.headers
            and route_of(self.request.path_info, "POST").lane is lanes.PASSWORDS
        )
        return has_token and settings.CSRF_COOKIE_NAME in self.request.COOKIES

    def first_answer(self) -> HttpResponse | None:
        if not (sealed := cached(lambda cache: cache.get(_cache_key(self.browser)))):
            return None
        ciphers = MultiFernet([self._cipher(self.browser, page) for page in (self.page, None)])
        try:
            answer: HttpResponse = pickle.loads(zlib.decompress(ciphers.decrypt(sealed)))
        except InvalidToken:  # The cached response belongs to a different form submission.
            return None
        return answer

    def forget_last(self) -> None:
        cached(lambda cache: cache.delete(_cache_key(self.browser)))

    def keep(self, response: HttpResponse) -> None:
        must_replay, status = hasattr(response, "must_be_replayed"), response.status_code
        succeeded = status < 400 if self.request.htmx else 300 <= status < 400
        if response.streaming or not (must_replay or (succeeded and self.page)):
            return
        seconds = KEPT if FORM_ID in self.request.POST else KEPT_WITHOUT_ID
        # Signing in changes the cookies, and a duplicate POST may carry the old or the new ones.
        new_cookies = {name: cookie.value for name, cookie in response.cookies.items()}
        afterwards = _browser(self.request.COOKIES | new_cookies)
        self._store(response, afterwards, self.page, seconds)
        if afterwards != self.browser and must_replay:
            # A browser that resends with its old cookies never got this response. Replay it even if
            # the form was reloaded in between (page=None).
            self._store(response, self.browser, None, KEPT)
        elif afterwards != self.browser:
            self._store(response, self.browser, self.page, seconds)

    def _store(self, response: HttpResponse, browser: str, page: str | None, seconds: int) -> None:
        sealed = self._cipher(browser, page).encrypt(zlib.compress(pickle.dumps(response)))
        if len(sealed) <= LARGEST_ANSWER:
            cached(lambda cache: cache.set(_cache_key(browser), sealed, seconds))

    def _cipher(self, browser: str, page: str | None) -> Fernet:
        return Fernet(urlsafe_b64encode(_digest(browser, self.content, page)))


def _is_repeatable(request: HtmxRequest) -> bool:
    route = is_valid_path(request.path_info)
    return not route or hasattr(route.func, "is_repeatable")


def _browser(cookies: Mapping[str, str]) -> str:
    names = (settings.CSRF_COOKIE_NAME, settings.SESSION_COOKIE_NAME)
    return ";".join(cookies.get(name, "") for name in names)


def _cache_key(browser: str) -> str:
    return f"form:last:{_digest(browser).hex()}"


def _digest(*parts: object) -> bytes:
    return salted_hmac("khouki.resending", ascii(parts), algorithm="sha256").digest()
