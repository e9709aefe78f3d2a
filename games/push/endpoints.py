"""Checks push endpoint URLs against an allowlist. Browsers supply them, so they are untrusted."""

import re

from django.conf import settings

LONGEST = 2000
# The pattern is stricter than a URL parser, so no parser can read a different host from the URL.
_SHAPE = re.compile(r"https://((?:[a-z0-9-]{1,63}\.)*[a-z0-9-]{1,63}(?::[0-9]+)?)/[!-~]+")


def push_is_offered() -> bool:
    return settings.PUBLIC_URL.startswith("https:") and bool(settings.PUSH_SERVICES)


def service_of(endpoint: str) -> str | None:
    """The entry of the PUSH_SERVICES setting that allows this endpoint, if one does."""
    if len(endpoint) > LONGEST or not (shape := _SHAPE.fullmatch(endpoint)):
        return None
    host = shape[1]
    for service in settings.PUSH_SERVICES:
        if host == service or (service.startswith("*.") and host.endswith(service[1:])):
            return service
    return None
