"""With KHOUKI_TEST_CLUSTER set, each test process runs on a PostgreSQL and a Redis of its own.

So a test may clear the cache, or crash either of them, while others run beside it.
"""

import atexit
import os

from tests.daemons import PostgreSQL, Redis

WANTED = bool(os.environ.get("KHOUKI_TEST_CLUSTER"))
postgresql = redis = None


def start():
    global postgresql, redis
    postgresql, redis = PostgreSQL(), Redis()
    for daemon in (postgresql, redis):
        atexit.register(daemon.remove)
        daemon.start()
    os.environ.update(DATABASE_URL=postgresql.url, REDIS_URL=redis.url)
