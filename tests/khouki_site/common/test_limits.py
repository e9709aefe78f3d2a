import pytest
from django.conf import settings as site
from redis import Redis

from khouki_site.common.addresses import address_behind
from khouki_site.common.limits import RateLimit
from khouki_site.common.refusals import TooFast
from tests import cluster

LIMIT = RateLimit("test", 3, 600)


def uses_allowed(who="ann"):
    for used in range(100):
        try:
            LIMIT.hit(who)
        except TooFast:
            return used
    return None


def test_each_person_has_their_own_allowance_which_the_operator_can_multiply(settings):
    assert (uses_allowed("ann"), uses_allowed("bob")) == (3, 3)
    settings.LIMIT_FACTOR = 2
    assert uses_allowed("cy") == 6


@pytest.mark.cluster
def test_without_redis_a_process_counts_for_itself(monkeypatch):
    monkeypatch.setattr("khouki_site.common.shared_cache._failed_at", float("-inf"))
    cluster.redis.crash()
    try:
        assert uses_allowed() == 3
    finally:
        cluster.redis.start()


@pytest.mark.cluster
def test_a_count_that_runs_out_just_as_it_is_raised_does_not_last_for_ever(monkeypatch):
    def too_late(client, key, delta):
        client.delete(key)
        return client.incrby(key, delta)

    LIMIT.hit("ann")
    monkeypatch.setattr(Redis, "incr", too_late)
    LIMIT.hit("ann")
    with Redis.from_url(site.REDIS_URL) as client:
        assert [client.ttl(key) > 0 for key in client.keys("*limit:test:*")] == [True, True]


@pytest.mark.parametrize(
    ("proxies", "forwarded_for", "counted"),
    [
        (0, "198.51.100.1", "127.0.0.1"),
        (1, "203.0.113.9", "203.0.113.9"),
        (1, "198.51.100.1, 203.0.113.9", "203.0.113.9"),
        (2, "198.51.100.1, 203.0.113.9, 10.0.0.2", "203.0.113.9"),
        (1, "", "127.0.0.1"),
        (1, "mud", "127.0.0.1"),
        (1, "::ffff:203.0.113.9", "203.0.113.9"),
        (1, "2001:db8::1:2:3:4", "2001:db8::/64"),
    ],
)
def test_only_what_our_own_proxies_appended_is_believed(settings, proxies, forwarded_for, counted):
    settings.PROXIES = proxies
    assert address_behind("127.0.0.1", forwarded_for) == counted
