"""Rate limits, counted in the cache. With Redis, all processes share the counts."""

import hashlib
import time
from dataclasses import dataclass

from django.conf import settings
from django.core.cache import BaseCache

from khouki_site.common.refusals import TooFast
from khouki_site.common.shared_cache import cached


@dataclass(frozen=True)
class RateLimit:
    """Allows `count` uses in a fixed window of `seconds`, which starts at the first use."""

    name: str
    count: int
    seconds: int

    def hit(self, who: object, uses: int = 1) -> None:
        """Add `uses` to the counter for `who`, and raise TooFast if that exceeds the limit."""
        if self.increment(who, uses) > self.count * settings.LIMIT_FACTOR:
            ends = cached(lambda cache: cache.get(f"{self._key(who)}:ends"))
            wait = ends - time.time() if ends else self.seconds
            if wait < 2 * self.seconds:
                raise TooFast(wait)
            self.forget(who)  # So long a wait means the server's clock went back: start afresh.

    def increment(self, who: object, uses: int = 1) -> int:
        """Add `uses` to the counter for `who` and return the total, without enforcing the limit."""
        key = self._key(who)

        def count(cache: BaseCache) -> int:
            if cache.add(key, uses, self.seconds):
                cache.set(f"{key}:ends", time.time() + self.seconds, self.seconds)
                return uses
            try:
                total = cache.incr(key, uses)
            except ValueError:  # The key expired after add().
                return uses
            if total == uses:  # The key expired inside incr(), and Redis remade it with no expiry.
                cache.touch(key, self.seconds)
            return total

        return cached(count)

    def slow_down(self, who: object, *, free: int, longest: int) -> None:
        """Count a use. After `free` uses, enforce a wait that doubles, up to `longest` seconds."""
        key = f"{self._key(who)}:wait"
        if ends := cached(lambda cache: cache.get(key)):
            raise TooFast(ends - time.time())
        if (over := self.increment(who) - free) >= 0:
            wait = min(2 ** min(over + 1, 20), longest)
            # cache.add() is atomic, so only one of several concurrent requests is allowed.
            if not cached(lambda cache: cache.add(key, time.time() + wait, wait)):
                raise TooFast(wait)

    def reached(self, who: object) -> bool:
        return bool(cached(lambda cache: cache.get(self._key(who), 0)) >= self.count)

    def forget(self, who: object) -> None:
        cached(lambda cache: cache.delete_many([self._key(who), f"{self._key(who)}:wait"]))

    def _key(self, who: object) -> str:
        return f"limit:{self.name}:{hashlib.sha256(ascii(who).encode()).hexdigest()[:24]}"
