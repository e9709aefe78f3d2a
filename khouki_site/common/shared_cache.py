"""Access to the shared Redis cache, with a per-process cache as the fallback."""

import time
from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

from django.core.cache import BaseCache, caches

T = TypeVar("T")
RETRY_REDIS_AFTER = 2

_failed_at = float("-inf")


def cached(use: Callable[[BaseCache], T]) -> T:
    """Call `use` with the Redis cache, or with this process's local cache while Redis is down.

    After a failure Redis is skipped briefly, so that requests do not each wait for a timeout.
    """
    global _failed_at
    if time.monotonic() - _failed_at > RETRY_REDIS_AFTER:
        try:
            return use(_connection())
        except Exception:
            _failed_at = time.monotonic()
    return use(caches["local"])


def works() -> bool:
    try:
        _connection().set("health", 1, 1)
    except Exception:
        return False
    return True


@lru_cache
def _connection() -> BaseCache:
    # Under ASGI, `caches["default"]` would open a new Redis connection for every request.
    return caches.create_connection("default")
