"""One request to a push service (RFC 8030). It blocks, and uses no database.

`http.client` follows no redirect, which could lead the server anywhere.
"""

import socket
import ssl
import threading
import time
from contextlib import closing, suppress
from datetime import timedelta
from enum import StrEnum
from functools import cache
from http.client import HTTPException, HTTPResponse, HTTPSConnection
from typing import NamedTuple
from urllib.parse import urlsplit

from django.utils.http import parse_http_date_safe

from games.push import endpoints, keys
from games.push.messages import Message
from games.push.models import Subscription

TIMEOUT = 10.0  # Seconds to connect, and again for the answer.
LONGEST_WAIT = timedelta(days=1)


class Outcome(StrEnum):
    SENT = "sent"
    GONE = "gone"
    THROTTLED = "throttled"
    FAILED = "failed"  # It may work later.
    REFUSED = "refused"  # The same request would be refused again.


class Answer(NamedTuple):
    outcome: Outcome
    retry_after: timedelta = timedelta()


def post(subscription: Subscription, message: Message) -> Answer:
    endpoint = subscription.endpoint
    if not endpoints.service_of(endpoint):  # The setting may have changed.
        return Answer(Outcome.GONE)
    body = keys.encrypt(message.content, p256dh=subscription.p256dh, auth=subscription.auth)
    headers = {
        "Authorization": keys.authorization(endpoint),
        "Content-Encoding": "aes128gcm",
        "Content-Type": "application/octet-stream",
        "TTL": str(message.seconds_to_live),
        "Urgency": "high" if message.urgent else "normal",
    }
    try:
        return _request(endpoint, body, headers)
    except (OSError, HTTPException):
        return Answer(Outcome.FAILED)


def _request(endpoint: str, body: bytes, headers: dict[str, str]) -> Answer:
    host = urlsplit(endpoint).netloc
    with closing(HTTPSConnection(host, timeout=TIMEOUT, context=_tls())) as connection:
        connection.connect()
        # The socket's timeout is for each read, so it would never end an answer that trickles.
        deadline = threading.Timer(TIMEOUT, _cut_off, [connection.sock])
        deadline.start()
        try:
            connection.request("POST", endpoint.removeprefix(f"https://{host}"), body, headers)
            with connection.getresponse() as response:
                return Answer(_outcome(response.status), _retry_after(response))
        finally:
            deadline.cancel()


def _outcome(status: int) -> Outcome:
    if 200 <= status < 300:
        return Outcome.SENT
    if status in (404, 410):
        return Outcome.GONE
    if status in (406, 429):  # Microsoft's service throttles with 406.
        return Outcome.THROTTLED
    return Outcome.FAILED if status >= 500 else Outcome.REFUSED


def _retry_after(response: HTTPResponse) -> timedelta:
    """The header is a number of seconds, or a date."""
    value = response.headers.get("Retry-After", "").strip()
    seconds = (
        float(value) if value.isdecimal() else (parse_http_date_safe(value) or 0) - time.time()
    )
    return timedelta(seconds=min(max(seconds, 0), LONGEST_WAIT.total_seconds()))


def _cut_off(connected: socket.socket) -> None:
    with suppress(OSError):
        connected.shutdown(socket.SHUT_RDWR)


@cache
def _tls() -> ssl.SSLContext:
    return ssl.create_default_context()
