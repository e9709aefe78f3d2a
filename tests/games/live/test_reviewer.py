import sys
from datetime import timedelta

import pytest
from django.db.models import F

from games.bots.review.analysis import review_record
from games.live import reviewer
from games.models import StoredReview
from games.services import reviews
from games.services.reveal import reveal
from khouki_site.common.refusals import TooFast
from tests.finished import ended_after
from tests.matches import people, race

pytestmark = pytest.mark.django_db


def finished():
    return ended_after(0, *people(2))


def ask(match):
    return reviews.ask_for(match=match, asker="127.0.0.1")


def let_pass(time):
    StoredReview.objects.update(touched_at=F("touched_at") - time - timedelta(seconds=1))


def engine_is(monkeypatch, script):
    monkeypatch.setattr(reviewer, "COMMAND", (sys.executable, "-c", script))


def test_a_review_is_worked_out_once_and_kept():
    match = ended_after(6, *people(2))
    ask(match)
    reviewer.work_through_queue()
    ask(match)
    reviewer.work_through_queue()

    assert reviews.result_of(match) == review_record(reveal(match))
    assert (ask(match).state, ask(match).attempts) == ("done", 1)


def test_reviews_are_taken_one_at_a_time_in_the_order_asked():
    older, newer = finished(), finished()
    ask(newer)
    assert reviews.ahead_of(ask(older)) == 1

    claim = reviews.claim_next()
    assert (claim.pk, reviews.claim_next()) == (newer.pk, None)
    reviews.finish(claim=claim, result={})
    assert reviews.ahead_of(ask(older)) == 0
    assert reviews.claim_next().pk == older.pk


@pytest.mark.django_db(transaction=True)
def test_of_several_processes_only_one_gets_work():
    for _ in range(3):
        ask(finished())
    claims = race(*[reviews.claim_next] * 4)
    assert sorted(type(claim).__name__ for claim in claims) == ["NoneType"] * 3 + ["StoredReview"]


def test_the_claim_of_a_crashed_process_lapses_and_no_longer_counts():
    ask(match := finished())
    crashed = reviews.claim_next()
    let_pass(reviews.LEASE)

    assert reviews.claim_next().pk == match.pk
    assert not reviews.renew(claim=crashed)
    reviews.give_back(claim=crashed)
    assert ask(match).state == "working"


def test_a_claim_that_is_renewed_holds():
    ask(finished())
    claim = reviews.claim_next()
    let_pass(reviews.LEASE)
    assert reviews.renew(claim=claim)
    assert reviews.claim_next() is None


def test_a_failing_engine_is_tried_three_times_and_again_after_a_rest(monkeypatch, caplog):
    engine_is(monkeypatch, "raise SystemExit('no weights')")
    ask(match := finished())
    reviewer.work_through_queue()

    assert (ask(match).state, ask(match).attempts) == ("failed", 3)
    assert "no weights" in caplog.text
    let_pass(reviews.REST_AFTER_FAILURE)
    assert ask(match).state == "waiting"


def test_an_engine_that_hangs_is_ended(monkeypatch):
    engine_is(monkeypatch, "import time; time.sleep(3600)")
    monkeypatch.setattr(reviewer, "HEARTBEAT", 0.001)
    ask(match := finished())
    reviewer.work_through_queue()
    assert ask(match).state == "failed"


def test_only_new_reviews_count_against_the_limit():
    ask(known := finished())
    for _ in range(reviews.NEW_REVIEWS.count - 1):
        reviews.NEW_REVIEWS.spend("127.0.0.1")

    assert ask(known).state == "waiting"
    with pytest.raises(TooFast):
        ask(finished())
