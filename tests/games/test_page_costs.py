"""Pages cost the same on a large site as on a small one. `make bench` times them at full size."""

from functools import partial

import pytest
from django.core.cache import caches
from django.db import connection, transaction
from django.utils import timezone

from accounts.models import User
from games.demo import drafts, filling
from games.models import Match, Rating, Seat, WeeklyScore
from games.players import standings
from khouki_site.common.dates import week_of
from tests.matches import person
from tests.queries import queries_for, steps_for

pytestmark = pytest.mark.django_db
PAGES = [
    "/",
    "/leaderboard/",
    "/leaderboard/?period=week",
    "/players/?q=ا",
    "/players/nima/",
    "/accounts/settings/",
    "/puzzle/",
    "/puzzle/days/",
]


@pytest.fixture
def site(client, monkeypatch, time_machine):
    """Fills the site to a given size, and signs Sara in."""
    time_machine.move_to("2026-12-25 12:00 +03:30")  # A Friday: the week's board is full too.
    monkeypatch.setattr(drafts, "GAMES_A_SIZE", 1)
    monkeypatch.setattr(standings, "SHOWN", standings.FEW)  # Both sizes fill the boards.

    def of_size(players):
        sara, nima = person("sara"), person("nima")
        filling.fill(players=players, matches=players * 15, including=[sara, nima])
        client.force_login(sara)

    return of_size


def test_no_page_makes_more_queries_on_a_larger_site(client, site):
    def counts_with(players):
        with transaction.atomic():
            site(players)
            counts = {path: len(queries_for(client, path)) for path in PAGES}
            transaction.set_rollback(True)
        for cache in caches.all():
            cache.clear()
        return counts

    assert counts_with(60) == counts_with(15)


@pytest.mark.skipif(connection.vendor != "sqlite", reason="It counts the steps of SQLite's engine.")
def test_other_peoples_matches_and_ratings_cost_the_database_nothing(client, site):
    site(15)
    paths = ["/", "/leaderboard/", "/leaderboard/?period=week", "/players/nima/", "/replays/"]
    before = {path: steps_for(partial(client.get, path)) for path in paths}

    add_strangers(1000)

    for path in paths:
        # Walking over them would take several steps for each.
        assert steps_for(partial(client.get, path)) - before[path] < 1000, path


def add_strangers(how_many):
    users = User.objects.bulk_create(User(username=f"stranger{n}") for n in range(how_many))
    week, first = week_of(timezone.now()), Match.objects.earliest("ended_at").ended_at
    Rating.objects.bulk_create(Rating(user=user, points=0, matches=20) for user in users)
    WeeklyScore.objects.bulk_create(
        WeeklyScore(user=user, week=week, gain=-9000, matches=1) for user in users
    )
    matches = Match.objects.bulk_create(
        Match(state="finished", size=2, public=True, ended_at=first) for _ in users
    )
    Seat.objects.bulk_create(
        Seat(match=match, index=0, user=user, place=1)
        for match, user in zip(matches, users, strict=True)
    )
