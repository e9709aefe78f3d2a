"""Exceptions that reject a request, each with a translated reason and an HTTP status."""

import random
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from khouki_site.common.dates import show_wait
from khouki_site.common.persian import local_digits

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class Refused(Exception):
    """The request was rejected and nothing changed. `str()` is the message for the user."""

    status = 409
    reason: "StrOrPromise"
    until: datetime | None = None  # When the restriction expires, if that is known.

    def __init__(
        self, reason: "StrOrPromise | None" = None, *, until: datetime | None = None
    ) -> None:
        self.until = until
        if reason is not None:
            self.reason = reason

    def __str__(self) -> str:
        return str(self.reason)


class Invalid(Refused):
    status = 400
    reason = _("We could not understand that. Reload the page and try again.")


class AreYouSure(Refused):
    """The reason is a question. If the user agrees, the page repeats its request with `sure`."""

    status = 428


class FileTooLarge(Refused):
    status = 413

    def __init__(self, most_bytes: int) -> None:
        self.most_bytes = most_bytes

    def __str__(self) -> str:
        size = local_digits(self.most_bytes // 1024)
        return gettext("This file is too large. The limit is %(size)s kB.") % {"size": size}


class NotAllowed(Refused):
    status = 403
    reason = _("You are not allowed to do that.")


class TooFast(Refused):
    status = 429

    def __init__(self, seconds: float) -> None:
        self.wait = timedelta(seconds=seconds)

    def __str__(self) -> str:
        return gettext("Not so fast! Try again in %(wait)s.") % {"wait": show_wait(self.wait)}


class TryAgain(Refused):
    status = 503
    retry_after = 5  # Seconds, sent in the Retry-After header.
    reason = _("The server could not do that just now. Nothing is lost: try again in a moment.")


class Busy(TryAgain):
    reason = _("The farm is very busy just now. Nothing is lost: try again in a moment.")

    def __init__(self) -> None:
        self.retry_after = random.randint(2, 4)  # Jitter stops clients from all retrying at once.
