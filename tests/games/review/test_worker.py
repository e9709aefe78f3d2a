import sys
from datetime import timedelta

import pytest
from django.db.models import F

from games.bots.review.analysis import review_record
from games.matches.reveal import reveal
from games.models import StoredReview
from games.review import queue, worker
from khouki_site.common.refusals import TooFast
from tests.finished import ended_after
from tests.matches import people, race

pytestmark = pytest.mark.django_db


def finished():
    return ended_after(0, *people(2))


def ask(match):
    return queue.ask_for(match=match, asker="127.0.0.1")


def let_pass(time):
    StoredReview.objects.update(touched_at=F("touched_at") - time - timedelta(seconds=1))


def engine_is(monkeypatch, script):
    monkeypatch.setattr(worker, "COMMAND", (sys.executable, "-c", script))


def test_a_review_is_worked_out_once_and_kept():
    match = ended_after(6, *people(2))
    ask(match)
    worker.work_through_queue()
    ask(match)
    worker.work_through_queue()

    assert queue.result_of(match) == review_record(reveal(match))
    assert (ask(match).state, ask(match).attempts) == ("done", 1)


def test_reviews_are_taken_one_at_a_time_in_the_order_asked():
    older, newer = finished(), finished()
    ask(newer)
    assert queue.ahead_of(ask(older)) == 1

    claim = queue.claim_next()
    assert (claim.pk, queue.claim_next()) == (newer.pk, None)
    queue.finish(claim=claim, result={})
    assert queue.ahead_of(ask(older)) == 0
    assert queue.claim_next().pk == older.pk


@pytest.mark.django_db(transaction=True)
def test_of_several_processes_only_one_gets_work():
    for _ in range(3):
        ask(finished())
    claims = race(*[queue.claim_next] * 4)
    assert sorted(type(claim).__name__ for claim in claims) == ["NoneType"] * 3 + ["StoredReview"]


def test_the_claim_of_a_crashed_process_lapses_and_no_longer_counts():
    ask(match := finished())
    crashed = queue.claim_next()
    let_pass(queue.LEASE)

    assert queue.claim_next().pk == match.pk
    assert not queue.renew(claim=crashed)
    queue.requeue(claim=crashed)
    assert ask(match).state == "working"


def test_a_claim_that_is_renewed_holds():
    ask(finished())
    claim = queue.claim_next()
    let_pass(queue.LEASE)
    assert queue.renew(claim=claim)
    assert queue.claim_next() is None


def test_a_failing_engine_is_tried_three_times_and_again_after_a_rest(monkeypatch, caplog):
    engine_is(monkeypatch, "raise SystemExit('no weights')")
    ask(match := finished())
    worker.work_through_queue()

    assert (ask(match).state, ask(match).attempts) == ("failed", 3)
    assert "no weights" in caplog.text
    let_pass(queue.REST_AFTER_FAILURE)
    assert ask(match).state == "waiting"


def test_an_engine_that_hangs_is_ended(monkeypatch):
    engine_is(monkeypatch, "import time; time.sleep(3600)")
    monkeypatch.setattr(worker, "HEARTBEAT", 0.001)
    ask(match := finished())
    worker.work_through_queue()
    assert ask(match).state == "failed"


def test_only_new_reviews_count_against_the_limit():
    ask(known := finished())
    for _ in range(queue.NEW_REVIEWS.count - 1):
        queue.NEW_REVIEWS.hit("127.0.0.1")

    assert ask(known).state == "waiting"
    with pytest.raises(TooFast):
        ask(finished())
