import logging
import sys
from datetime import timedelta

import pytest
from django.conf import settings as site
from django.db import IntegrityError, OperationalError, transaction
from django.utils import timezone

from games.matches import clocks
from games.models import Match, Pulse, Seed
from khouki_site.operations import logs
from tests.matches import dealt, people, person, step, waiting
from tests.probes import TOKEN, samples

pytestmark = pytest.mark.django_db


def test_health_is_good_only_while_a_timekeeper_beats(client):
    assert client.get("/healthz").json()["timekeeper"] == "down"
    clocks.beat_pulse()
    answer = client.get("/healthz")
    assert (answer.status_code, set(answer.json().values())) == (200, {"ok"})
    assert ("redis" in answer.json()) == bool(site.REDIS_URL)

    Pulse.objects.update(at=timezone.now() - timedelta(seconds=11))
    answer = client.get("/healthz")
    assert (answer.status_code, answer.json()["status"]) == (503, "down")


@pytest.mark.parametrize(
    ("token", "offered"),
    [("", ""), ("", "Bearer "), (TOKEN, ""), (TOKEN, TOKEN), (TOKEN, "Bearer gué$$")],
)
def test_metrics_are_not_there_without_the_token(client, settings, token, offered):
    settings.METRICS_TOKEN = token
    assert client.get("/metrics", headers={"Authorization": offered}).status_code == 404


def test_metrics_count_the_site_and_name_nobody(client, settings):
    def scrape():
        return client.get("/metrics", headers={"Authorization": f"Bearer {TOKEN}"}).text

    settings.METRICS_TOKEN = TOKEN
    match, host = dealt(*people(2)), person()
    waiting(host)
    step(match)
    client.get("/nowhere/")
    before = samples(scrape())
    step(match)
    client.get("/nowhere/")
    Match.objects.filter(pk=match.pk).update(deadline=timezone.now() - timedelta(minutes=5))

    page = scrape()
    after = samples(page)
    assert (after["khouki_matches playing"], after["khouki_matches waiting"]) == (1, 1)
    for counter in ("khouki_moves_total", "khouki_request_seconds_count 404"):
        assert after[counter] == before[counter] + 1
    assert after["khouki_overdue_seconds"] >= 300 > before["khouki_overdue_seconds"]
    assert match.code not in page
    assert host.username not in page


def logged(message, *arguments):
    return logging.LogRecord("test", logging.ERROR, "", 0, message, arguments, sys.exc_info())


def test_logs_hold_no_table_code_and_no_password_of_a_service():
    record = logged("At /ws/m/%s/, with %s", "abcdefgh2345", "redis://:hunter2@cache/0")
    assert (
        logs.RedactingFormatter()
        .format(record)
        .startswith("At /ws/m/[code]/, with redis://[credentials]@cache/0")
    )


@pytest.mark.cluster
def test_a_row_that_postgresql_quotes_stays_out_of_the_logs():
    seed = bytes(range(32))
    with pytest.raises(IntegrityError, match=seed.hex()[:16]) as failure, transaction.atomic():
        Seed.objects.bulk_create([Seed(match_id=None, secret=seed)])
    record = logged("It failed")
    record.exc_info = failure.type, failure.value, failure.tb
    assert "IntegrityError" in logs.RedactingFormatter().format(record)
    assert seed.hex()[:16] not in logs.RedactingFormatter().format(record)


def test_an_outage_is_one_line_and_a_fault_in_the_code_is_never_held_back():
    outages = logs.Outages()

    def passed(error):
        try:
            raise error
        except type(error):
            records = [logged("It failed") for _ in range(3)]
        return [
            logs.RedactingFormatter().format(record) for record in records if outages.filter(record)
        ]

    assert passed(OperationalError("disk is full")) == ["The database is away: disk is full"]
    assert ["Traceback" in text for text in passed(KeyError("mud"))] == [True] * 3


@pytest.mark.parametrize(
    ("logger", "has_traceback"), [("channels_redis.pubsub", False), ("games.live.sweep", True)]
)
def test_a_clash_in_reconnecting_to_redis_is_one_line(logger, has_traceback):
    try:
        raise RuntimeError("another coroutine is already waiting")
    except RuntimeError:
        record = logged("It failed")
    record.name = logger

    assert logs.Outages().filter(record)
    text = logs.RedactingFormatter().format(record)
    assert "already waiting" in text
    assert ("Traceback" in text) == has_traceback
