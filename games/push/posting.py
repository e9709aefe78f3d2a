"""Sends one request to a push service (RFC 8030). `post` blocks, and does not use the database."""

import asyncio
import ssl
import time
from datetime import timedelta
from enum import StrEnum
from functools import cache
from typing import NamedTuple

import httpx
from django.utils.http import parse_http_date_safe

from games.push import endpoints, keys
from games.push.messages import Message
from games.push.models import Subscription

TIMEOUT = 10.0  # Seconds for the whole request.
LONGEST_WAIT = timedelta(days=1)


class Outcome(StrEnum):
    SENT = "sent"
    GONE = "gone"
    THROTTLED = "throttled"
    FAILED = "failed"  # A temporary failure, so the message is retried.
    REFUSED = "refused"  # A permanent failure, so the message is not retried.


class Answer(NamedTuple):
    outcome: Outcome
    retry_after: timedelta = timedelta()


def post(subscription: Subscription, message: Message) -> Answer:
    endpoint = subscription.endpoint
    if not endpoints.service_of(endpoint):  # PUSH_SERVICES may no longer allow this endpoint.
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
        return asyncio.run(_request(endpoint, body, headers))
    except (TimeoutError, httpx.HTTPError, httpx.InvalidURL):
        return Answer(Outcome.FAILED)


async def _request(endpoint: str, body: bytes, headers: dict[str, str]) -> Answer:
    """Async so that TIMEOUT covers the whole request: a blocking client only times each read.

    Redirects are not followed, because they could make the server request any URL.
    """
    async with (
        asyncio.timeout(TIMEOUT),
        httpx.AsyncClient(verify=_tls(), timeout=None, trust_env=False) as client,
        client.stream("POST", endpoint, content=body, headers=headers) as response,
    ):
        return Answer(_outcome(response.status_code), _retry_after(response))


def _outcome(status: int) -> Outcome:
    if 200 <= status < 300:
        return Outcome.SENT
    if status in (404, 410):
        return Outcome.GONE
    if status in (406, 429):  # Microsoft's service throttles with 406.
        return Outcome.THROTTLED
    return Outcome.FAILED if status >= 500 else Outcome.REFUSED


def _retry_after(response: httpx.Response) -> timedelta:
    value = response.headers.get("Retry-After", "").strip()
    seconds = (
        float(value) if value.isdecimal() else (parse_http_date_safe(value) or 0) - time.time()
    )
    return timedelta(seconds=min(max(seconds, 0), LONGEST_WAIT.total_seconds()))


@cache
def _tls() -> ssl.SSLContext:
    return ssl.create_default_context()
