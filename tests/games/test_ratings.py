from functools import partial
from io import StringIO
from random import Random
from unittest.mock import patch

import pytest
from django.core.management import call_command
from django.db import IntegrityError, transaction

from games import ratings
from games.lobby import rematch
from games.matches import leaving
from games.models import Rating, RatingChange, RatingEntry, WeeklyScore
from khouki_site.common.refusals import Refused
from tests.matches import dealt, now_at, people, play_out, quick, race

pytestmark = pytest.mark.django_db(transaction=True)


def beats(winner, loser):
    match = quick(winner, loser)
    leaving.resign(match_id=match.pk, user=loser)
    match.events.update(excused=True)  # These tests are not about leavers.
    return match


def folded():
    return [
        sorted(Rating.objects.values_list("user", "mu", "sigma", "points", "matches", "wins")),
        sorted(RatingChange.objects.values_list("entry", "user", "gain", "points", "provisional")),
        sorted(WeeklyScore.objects.values_list("user", "week", "gain", "matches", "wins")),
    ]


def test_ratings_follow_the_places():
    users = people(4)
    match = quick(*users)
    leaving.resign(match_id=match.pk, user=users[0])
    play_out(match)
    points = [(seat.place, ratings.points_of(seat.user_id)) for seat in now_at(match).seats]
    in_order = [rating for _, rating in sorted(points)]
    assert in_order == sorted(in_order, reverse=True)
    assert in_order[0] > 1500 > in_order[-1] == ratings.points_of(users[0].pk)


def test_friendly_matches_and_rematches_are_never_rated():
    users = people(2)
    play_out(dealt(*users, public=True))
    match = beats(*users)
    for user in users:
        again = rematch.rematch(match_id=match.pk, user=user)
    play_out(again)
    assert [entry.match for entry in RatingEntry.objects.all()] == [match]


def test_a_match_ends_only_together_with_its_entry():
    users = people(2)
    match = quick(*users)
    no_entry = patch.object(RatingEntry.objects, "bulk_create", side_effect=MemoryError)
    with no_entry, pytest.raises(MemoryError):
        leaving.resign(match_id=match.pk, user=users[0])
    assert now_at(match).match.is_playing
    assert not RatingEntry.objects.exists()


def test_an_entry_cannot_be_doubled_changed_or_deleted():
    match = beats(*people(2))
    with pytest.raises(IntegrityError), transaction.atomic():  # As at the end of a match.
        ratings.enter_result(match=match, seats=now_at(match).seats)
    with pytest.raises(IntegrityError):
        RatingEntry.objects.get().save()
    with pytest.raises(TypeError):
        RatingEntry.objects.get().delete()


def test_a_rating_is_provisional_for_ten_matches():
    winner, *rivals = people(11)
    for rival in rivals:
        beats(winner, rival)
    changes = winner.rating_changes.order_by("pk")
    assert [change.provisional for change in changes] == [True] * 9 + [False]


def test_annulling_gives_back_what_the_match_gave_and_took_once():
    users = people(2)
    beats(*users)
    before = [ratings.points_of(user.pk) for user in users]
    match = beats(*users)
    results = race(*[partial(ratings.annul, match=match)] * 2)
    assert {type(result) for result in results} == {type(None), Refused}
    assert [ratings.points_of(user.pk) for user in users] == before
    assert [entry.kind for entry in match.rating_entries.order_by("pk")] == ["result", "annulment"]


def test_a_rebuild_gets_the_same_numbers():
    users, rng = people(5), Random(1)
    matches = [beats(*rng.sample(users, 2)) for _ in range(8)]
    ratings.annul(match=matches[2])
    play_out(quick(*users))
    live = folded()
    Rating.objects.update(mu=0, points=0)
    call_command("rebuild_ratings", stdout=StringIO())
    assert folded() == live


@pytest.mark.parametrize("size", range(3, 7))
def test_players_who_share_second_place_lose_the_same_points(size):
    users = people(size)
    match = dealt(*users)
    places = [[user.pk, 2 if index else 1] for index, user in enumerate(users)]
    RatingEntry.objects.create(match=match, places=places)

    ratings.rebuild()

    winner, *losers = (ratings.points_of(user.pk) for user in users)
    assert len(set(losers)) == 1
    assert winner > 1500 > losers[0]
