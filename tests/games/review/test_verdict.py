"""The review's one line on the result, and what a shared replay says about the result."""

import re

import pytest
from django.urls import reverse

from games.models import StoredReview
from games.review import queue
from games.review.wording import Narrator
from tests.finished import ended_after, reviewed
from tests.matches import as_user, dealt, people, person, play_out

pytestmark = pytest.mark.django_db


def verdict(match, user=None):
    return as_user(user).get(reverse("review_verdict", args=[match.code]))


def test_a_match_in_play_has_none():
    assert verdict(dealt(*people(2))).status_code == 403
    assert not StoredReview.objects.exists()


def test_it_asks_for_the_review_and_then_speaks_of_the_reader_or_else_the_winner():
    match = play_out(dealt(*people(2)))
    assert "hx-get" in verdict(match).text
    assert StoredReview.objects.get().match == match
    reviewed(match)
    winner, loser = (seat.user for seat in match.seats.order_by("place"))
    seat = match.seats.get(user=loser).index
    to_the_loser = Narrator(["", ""], you=seat).score(seat, queue.result_of(match).scores[seat])
    assert to_the_loser in verdict(match, loser).text
    assert winner.name in verdict(match).text
    assert "hx-get" not in verdict(match).text


def test_it_stays_out_of_a_long_queue():
    *others, match = (ended_after(0, *people(2)) for _ in range(queue.SHORT_QUEUE + 1))
    for other in others:
        queue.ask_for(match=other, asker="127.0.0.1")
    assert "hx-get" not in verdict(match).text
    assert not StoredReview.objects.filter(match=match).exists()


def test_it_stops_asking_when_the_review_has_failed():
    match = ended_after(0, *people(2))
    StoredReview.objects.create(match=match, state="failed")
    assert "hx-get" not in verdict(match).text


def test_a_shared_replay_says_who_played_and_who_won(client):
    match = play_out(dealt(person("sara"), person("nima")))
    client.cookies["django_language"] = "en"
    page = client.get(reverse("replay", args=[match.code])).text
    title = re.search(r'og:title" content="([^"]*)"', page)[1].strip()
    assert title == f"{match.seats.get(place=1).name} won! A match of Khouki: sara, nima"
