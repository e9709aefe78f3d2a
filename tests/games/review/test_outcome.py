"""The review's page agrees with the result and with itself."""

import re

import pytest
from django.urls import reverse

from games.bots.review import Cause, Decision, Review, SeatScore, TurningPoint, Verdict
from games.matches import leaving
from games.models import StoredReview
from games.rules import Card, Exchange
from tests.finished import ended_after, reviewed
from tests.matches import (
    advance,
    as_user,
    dealt,
    idle_move,
    now_at,
    on_turn,
    people,
    play_out,
    step,
)

pytestmark = pytest.mark.django_db
MOVE = Exchange((Card.MUD,))


@pytest.fixture
def page_of(client):
    client.cookies["django_language"] = "en"
    return lambda match: client.get(reverse("review", args=[match.code])).text


def shares(page):
    rows = re.findall(r'<tr><th scope="row">.*', page)
    return [list(map(int, re.findall(r"<td>(\d+)%", row))) for row in rows]


def turning_points(match):
    return as_user(None).get(reverse("review_file", args=[match.code])).json()["turning_points"]


def store(match, chances, *, luck=0.0, points=()):
    """A review of two seats."""
    decisions = [Decision(at, (at - 1) % 2, MOVE, Verdict.SOUND) for at in range(1, len(chances))]
    rows = tuple((chance, 1 - chance) for chance in chances)
    review = Review(rows, tuple(decisions), points, (SeatScore(None, luck),) * 2)
    StoredReview.objects.create(match=match, state="done", result=review.to_json())


def test_when_a_leavers_seat_wins_the_graph_ends_with_those_who_stayed(page_of):
    users = people(3)
    match = dealt(*users)
    advance(match, 3)
    leaving.resign(match_id=match.pk, user=users[0])
    while now_at(match).match.is_playing:
        step(match, None if on_turn(match).has_left else idle_move(match))
    assert reviewed(now_at(match).match).chances[-1] == (1, 0, 0)

    rows = shares(page := page_of(match))
    assert rows[-1] == [0, 50, 50]
    assert [row[0] > 0 for row in rows] == [True] * 3 + [False] * (len(rows) - 3)
    assert "left before move 4" in page
    assert 0 not in [point["seat"] for point in turning_points(match)]


def test_a_player_who_came_back_keeps_their_chance(page_of):
    users = people(3)
    match = dealt(*users)
    leaving.resign(match_id=match.pk, user=users[1])
    advance(match, 2)
    leaving.come_back(match_id=match.pk, user=users[1])
    reviewed(play_out(match))
    assert shares(page_of(match))[1][1] > 0


def test_after_a_resignation_the_graph_ends_with_the_winner(page_of):
    users = people(2)
    match = dealt(*users)
    advance(match, 2)
    leaving.resign(match_id=match.pk, user=users[0])
    points = (TurningPoint(1, 0, 0.2, Cause.MOVE), TurningPoint(2, 1, 0.18, Cause.MOVE))
    store(match, [0.5, 0.7, 0.52], points=points)

    page = page_of(match)
    assert shares(page) == [[50, 50], [70, 30], [0, 100]]
    assert [(point["number"], point["swing"]) for point in turning_points(match)] == [(1, 0.2)]


@pytest.mark.parametrize(("luck", "shown"), [(-1.25, 1), (-0.1, 2), (0, 3), (0.1, 4), (0.6, 5)])
def test_luck_is_shown_on_a_scale(page_of, luck, shown):
    store(match := ended_after(0, *people(2)), [0.5], luck=luck)
    assert f"Luck: {shown} of 5" in page_of(match)


@pytest.mark.parametrize(("skill", "praised"), [(None, False), (100, True)])
def test_only_moves_that_were_judged_are_praised(page_of, skill, praised):
    review = Review(((0.5, 0.5),), (), (), (SeatScore(skill, 0),) * 2)
    match = ended_after(0, *people(2))
    StoredReview.objects.create(match=match, state="done", result=review.to_json())
    assert ("We found no mistakes" in page_of(match)) == praised
