"""Trying a mistake again."""

import json
import re
from dataclasses import replace
from random import Random

import pytest
from django.urls import reverse

from games.bots.expert import chances_by_move
from games.bots.review import Decision, Verdict
from games.bots.sight import on_first_like_pig
from games.matches import endings
from games.models import StoredReview
from games.replays import timeline
from games.review import views
from games.review.retries import Retry
from games.rules import PRETTY, Card, Exchange, Play, move_to_json
from khouki_site.common.limits import RateLimit
from tests.finished import ended_after, reviewed, with_a_missed_win
from tests.matches import dealt, in_english, now_at, people, person, step

pytestmark = pytest.mark.django_db


class MissedWin:
    def __init__(self):
        self.match, self.number, self.winning = with_a_missed_win(*people(2))
        self.review = reviewed(self.match)
        self.made = self.review.decisions[self.number - 1].move
        self.url = reverse("try_again", args=[self.match.code, self.number])


@pytest.fixture
def missed():
    return MissedWin()


def answer(url, move, user=None):
    text = move if isinstance(move, str) else json.dumps(move_to_json(move))
    return in_english(user).post(url, {"move": text}, headers={"HX-Request": "true"})


def test_the_page_has_the_hand_from_before_the_mistake_and_not_the_answer(missed):
    page = in_english().get(missed.url).text
    assert sorted(re.findall(r'data-card="(\w+)"', page)) == sorted(missed.made.cards)
    assert f'data-move="{missed.number - 1}"' in page
    assert not re.search("data-better|Best move|last clean pig", page)


def test_the_better_move_is_praised_with_its_reason(missed):
    verdict = answer(missed.url, missed.winning).text
    assert "data-right" in verdict
    assert "This is your last clean pig" in verdict
    assert f'name="move" value="{missed.number - 1}"' in verdict  # For playing on.


def test_a_wrong_move_keeps_the_answer_a_secret_until_it_is_asked_for(missed):
    again = answer(missed.url, missed.made).text
    other = answer(missed.url, Exchange(missed.made.cards[:1])).text
    assert "made in the match" in again
    assert "made in the match" not in other
    assert not re.search("data-right|data-better|last clean pig", again + other)

    shown = in_english().get(f"{missed.url}?answer").text
    assert f'data-pig="{missed.winning.seat}-{missed.winning.pig}" data-better' in shown
    assert "last clean pig" in shown


def test_a_move_on_a_like_pig_or_one_as_good_is_right_too():
    replay = timeline.load(ended_after(1, *people(2), seed=3))
    view = replay.view_of(0, 0)
    chances = chances_by_move(view)
    worst, *_, best = ranked = sorted(chances, key=chances.get)
    second = next(move for move in reversed(ranked) if chances[move] < chances[best])
    assert isinstance(best, Play), "Pick a seed that deals such a hand."

    def right_moves(better):
        retry = Retry(replay, Decision(1, 0, worst, Verdict.MISTAKE, 0.05, better), ())
        return {move for move in view.legal if retry.is_right(move)}

    on_like_pigs = {replace(best, pig=pig) for pig in range(len(view.pigs[0]))}
    assert {on_first_like_pig(move, view) for move in on_like_pigs} == {replace(best, pig=0)}
    assert on_like_pigs <= right_moves(best) <= right_moves(second)
    assert not right_moves(best) & set(ranked[:2])


def test_one_mistake_leads_to_the_seats_next_and_the_last_back_to_the_review():
    match = ended_after(3, *people(2))
    review, replay = reviewed(match), timeline.load(match)
    decisions = [
        replace(one, verdict=Verdict.MISTAKE, better=Exchange(hands[one.seat][:2]))
        for one, hands in zip(review.decisions, (at.hands for at in replay.positions), strict=False)
    ]
    StoredReview.objects.update(result=replace(review, decisions=decisions).to_json())
    first, last = (reverse("try_again", args=[match.code, number]) for number in (1, 3))

    assert f'data-action="next-mistake" href="{last}"' in answer(first, decisions[0].better).text
    assert "Mistake 2 of 2" in in_english().get(last).text
    assert "Back to the review" in answer(last, decisions[2].better).text


def test_the_mistakes_of_a_pretty_match_can_be_put_right():
    users, rng = people(2), Random(1)
    match = dealt(*users, ruleset=PRETTY)
    while (now := now_at(match)).match.is_playing and now.match.move_count < 20:
        step(match, rng.choice(now.view(now.view(None).turn).legal))
    if now.match.is_playing:
        endings.end_by_moderator(match_id=match.pk)
    mistakes = reviewed(now_at(match).match).mistakes

    assert "Mistakes, by" in in_english(users[0]).get(reverse("review", args=[match.code])).text
    for mistake in mistakes:
        url = reverse("try_again", args=[match.code, mistake.number])
        assert "data-right" in answer(url, mistake.better).text
        assert "data-right" not in answer(url, mistake.move).text


@pytest.mark.parametrize("move", ["", "[]", '{"play": "pig"}', "[" * 300, Play(Card.MUD, 5, 0)])
def test_what_is_no_legal_move_is_refused(missed, move):
    assert answer(missed.url, move).status_code in (400, 409)


def test_only_a_mistake_of_a_reviewed_match_can_be_tried(client, missed):
    sound = next(one.number for one in missed.review.decisions if not one.better)
    unreviewed = ended_after(1, *people(2))
    for match, number in ((missed.match, sound), (missed.match, 9999), (unreviewed, 1)):
        assert client.get(reverse("try_again", args=[match.code, number])).status_code == 404


def test_a_match_in_play_gives_no_help():
    step(match := dealt(sara := person(), person()))
    url = reverse("try_again", args=[match.code, 1])
    assert in_english(sara).get(f"{url}?answer").status_code == 403
    assert answer(url, Play(Card.RAIN), sara).status_code == 403


def test_tries_have_a_rate_limit(missed, monkeypatch):
    monkeypatch.setattr(views, "TRIES", RateLimit("tries", 1, 3600))
    assert [answer(missed.url, missed.made).status_code for _ in range(2)] == [200, 429]
