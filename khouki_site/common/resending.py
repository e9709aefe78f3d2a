"""Makes every form safe to send twice: the second copy gets the answer to the first.

A copy is a POST with the same address and fields as the browser's last one, from the same page.
The answer waits in the shared cache. It can hold a session cookie or a recovery code, so it is
encrypted with a key that is made from the browser's cookies and the form, and is stored nowhere.
"""

import pickle
import secrets
import time
import zlib
from base64 import urlsafe_b64encode
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from django.conf import settings
from django.http import HttpResponse
from django.urls import is_valid_path
from django.utils.crypto import salted_hmac

from khouki_site.common import errors
from khouki_site.common.htmx import HtmxRequest
from khouki_site.common.middleware import Handler
from khouki_site.common.refusals import TryAgain
from khouki_site.common.shared_cache import cached

View = TypeVar("View", bound=Callable[..., Any])

FORM_ID, CSRF_TOKEN = "form_id", "csrfmiddlewaretoken"  # js/page.js adds the first.
# Seconds. Without a form id, the same fields sent a little later may be meant as a new request.
KEPT, KEPT_WITHOUT_ID = 600, 5
LONGEST_WAIT, LOOK_EVERY, CLAIM_LASTS = 5, 0.02, 30
LARGEST_ANSWER = 32_000  # Bytes, compressed and encrypted.


def repeatable(view: View) -> View:
    """Decorates a view for which the same POST twice means two requests, such as a renewal."""
    view.is_repeatable = True  # type: ignore[attr-defined]
    return view


def receipt(response: HttpResponse) -> HttpResponse:
    """Marks an answer that shows the work is done, and that running the view again cannot give.

    Redirects and htmx successes are kept anyway. Any other answer counts as a rejected form.
    """
    response.is_receipt = True  # type: ignore[attr-defined]
    return response


def once_only(get_response: Handler) -> Handler:
    """Listed before the session and CSRF middleware, to keep the cookies that they set.

    A waiting copy has therefore not touched the database yet.
    """

    def middleware(request: HtmxRequest) -> HttpResponse:
        if request.method != "POST" or _is_repeatable(request):
            return get_response(request)
        form = Submission(request)
        if not form.is_from_a_form:
            form.forget_last()
            return get_response(request)
        with form.turn() as is_ready:
            if (answer := form.first_answer()) is not None:
                return answer
            if not is_ready:
                return errors.refused(request, TryAgain())
            form.forget_last()
            response = get_response(request)
            form.keep(response)
            return response

    return middleware


class Submission:
    def __init__(self, request: HtmxRequest) -> None:
        self.request, posted = request, request.POST
        self.browser = _browser(request.COOKIES)
        # Django masks the CSRF token anew on every page, so it too tells one page from the next.
        self.page = posted.get(FORM_ID) or posted.get(CSRF_TOKEN, "")
        fields = sorted(item for item in posted.lists() if item[0] not in (FORM_ID, CSRF_TOKEN))
        self.content = (request.get_full_path(), bool(request.htmx), fields)

    @property
    def is_from_a_form(self) -> bool:
        """False for buttons and scripts, which send their token as a header.

        A script's password form counts, because its answer may be a receipt.
        """
        has_password = any(name.startswith("password") for name in self.request.POST)
        is_script_with_password = has_password and "X-CSRFToken" in self.request.headers
        has_token = bool(self.page) or is_script_with_password
        return has_token and settings.CSRF_COOKIE_NAME in self.request.COOKIES

    @contextmanager
    def turn(self) -> Iterator[bool]:
        """Waits while a copy is being served. Yields False if that took too long."""
        key, claim = f"form:claim:{_digest(self.browser, self.content).hex()}", secrets.token_hex(8)
        if cached(lambda cache: cache.add(key, claim, CLAIM_LASTS)):
            try:
                yield True
            finally:
                cached(lambda cache: cache.delete(key))
        else:
            yield _wait_for_release(key)

    def first_answer(self) -> HttpResponse | None:
        if not (sealed := cached(lambda cache: cache.get(_cache_key(self.browser)))):
            return None
        ciphers = MultiFernet([self._cipher(self.browser, page) for page in (self.page, None)])
        try:
            answer: HttpResponse = pickle.loads(zlib.decompress(ciphers.decrypt(sealed)))
        except InvalidToken:  # The browser's last form was another one.
            return None
        return answer

    def forget_last(self) -> None:
        cached(lambda cache: cache.delete(_cache_key(self.browser)))

    def keep(self, response: HttpResponse) -> None:
        is_receipt, status = hasattr(response, "is_receipt"), response.status_code
        succeeded = status < 400 if self.request.htmx else 300 <= status < 400
        if response.streaming or not (is_receipt or (succeeded and self.page)):
            return
        seconds = KEPT if FORM_ID in self.request.POST else KEPT_WITHOUT_ID
        # Signing in changes the cookies, and a copy can come with the old ones or the new.
        new_cookies = {name: cookie.value for name, cookie in response.cookies.items()}
        afterwards = _browser(self.request.COOKIES | new_cookies)
        self._store(response, afterwards, self.page, seconds)
        if afterwards != self.browser and is_receipt:
            # The old cookies prove that the answer was lost, even if the form was loaded again.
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


def _wait_for_release(key: str) -> bool:
    holder, give_up = cached(lambda cache: cache.get(key)), time.monotonic() + LONGEST_WAIT
    while holder and cached(lambda cache: cache.get(key)) == holder:
        if time.monotonic() > give_up:
            return False
        time.sleep(LOOK_EVERY)
    return True


def _browser(cookies: Mapping[str, str]) -> str:
    names = (settings.CSRF_COOKIE_NAME, settings.SESSION_COOKIE_NAME)
    return ";".join(cookies.get(name, "") for name in names)


def _cache_key(browser: str) -> str:
    return f"form:last:{_digest(browser).hex()}"


def _digest(*parts: object) -> bytes:
    return salted_hmac("khouki.resending", ascii(parts), algorithm="sha256").digest()
