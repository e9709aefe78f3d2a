"""Throttles guessing of passwords and recovery codes.

Accounts are never locked. Failures delay only that account from that IP address, so an attacker
elsewhere cannot keep the owner out. A browser that has signed in to the account before is counted
separately, so an attacker on the same address cannot either.
"""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare, salted_hmac

from accounts.names import name_key
from khouki_site.common.addresses import client_address
from khouki_site.common.limits import RateLimit

COOKIE = "known_browser"
REMEMBERED_ACCOUNTS = 8
FREE_TRIES = 5
LONGEST_WAIT = 300

TRIES = RateLimit("tries", FREE_TRIES, 3600)
ACCOUNT_FAILURES = RateLimit("account-failures", 20, 3600)
ADDRESS_FAILURES = RateLimit("address-failures", 100, 900)
BUSY_ADDRESS = RateLimit("busy-address", 1, 2)


class Attempt:
    """One attempt at a password or recovery code. Creating it raises TooFast if throttled."""

    def __init__(self, request: HttpRequest, name: str) -> None:
        self.account, self.address = name_key(name), client_address(request)
        known = any(constant_time_compare(mark, _mark(name)) for mark in _marks(request))
        self.source = (self.account, "known browser" if known else self.address)
        if not known and ADDRESS_FAILURES.reached(self.address):
            BUSY_ADDRESS.hit(self.address)
        # If an account has many recent failures, each IP address gets only one undelayed try.
        free = 1 if not known and ACCOUNT_FAILURES.reached(self.account) else FREE_TRIES
        TRIES.slow_down(self.source, free=free, longest=LONGEST_WAIT)

    def failed(self) -> None:
        ACCOUNT_FAILURES.increment(self.account)
        ADDRESS_FAILURES.increment(self.address)

    def succeeded(self) -> None:
        TRIES.forget(self.source)


def remember_browser(request: HttpRequest, response: HttpResponse, name: str) -> None:
    marks = list(dict.fromkeys([_mark(name), *_marks(request)]))[:REMEMBERED_ACCOUNTS]
    response.set_cookie(
        COOKIE,
        ".".join(marks),
        max_age=settings.SESSION_COOKIE_AGE,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def _mark(name: str) -> str:
    return salted_hmac("khouki.known-browser", name_key(name), algorithm="sha256").hexdigest()[:24]


def _marks(request: HttpRequest) -> list[str]:
    return list(filter(str.isalnum, request.COOKIES.get(COOKIE, "").split(".")))
