import json
from datetime import timedelta

import pytest
from django.contrib.auth import get_user
from django.test import Client, TestCase

from accounts.user_data import clear_old_rows
from games.tournaments.models import SpokenCode, Tournament
from games.tournaments.spoken_codes import code_of
from tests.games.tournaments.evenings import (
    fresh,
    hurried,
    joined,
    opened,
    played,
    points_of,
    seated,
    settle,
    started,
)
from tests.matches import PASSWORD, as_user, people, person

pytestmark = pytest.mark.django_db


def delete(user):
    as_user(user).post("/accounts/delete/", {"password": PASSWORD, "sure": "on"})
    user.refresh_from_db()
    assert user.is_deleted


def test_the_download_lists_what_one_played_and_organised():
    sara = person()
    played(started(opened(sara, person(), rounds=1, name="Played")))
    opened(organiser=sara, name="Organised")

    first, second = json.loads(as_user(sara).post("/accounts/download/").getvalue())["tournaments"]

    assert (first["name"], first["organised"], first["rank"] in (1, 2)) == ("Played", False, True)
    assert (second["name"], second["organised"], second["rank"]) == ("Organised", True, None)


def test_a_deleted_player_loses_their_name_and_the_evening_goes_on(client):
    gone = person("vanishing")
    tournament = started(opened(gone, *(others := people(2))))
    assert "vanishing" in client.get(tournament.get_absolute_url()).text

    with TestCase.captureOnCommitCallbacks(execute=True):
        delete(gone)

    assert set(*seated(hurried(played(tournament)))) == set(others)
    for path in ("", "screen/", "results.csv"):
        assert "vanishing" not in client.get(f"/t/{tournament.code}/{path}").text


def test_a_deleted_organisers_evening_goes_on_and_an_unstarted_one_ends():
    running = started(opened(*people(2), manual=True, rounds=2))
    unstarted = opened(person(), organiser=running.organiser)

    delete(running.organiser)

    assert fresh(unstarted).is_finished
    played(running)
    Tournament.objects.update(organiser_seen_at=running.created_at - timedelta(minutes=2))
    assert played(hurried(running)).is_finished


def test_a_guest_who_signs_in_keeps_their_place():
    tournament, browser, sara = opened(person()), Client(), person("sara")
    browser.post(f"/t/{tournament.code}/join/", {"name": "Pip"})
    earned = points_of(played(started(tournament)))[get_user(browser)]

    browser.post("/accounts/login/", {"username": "sara", "password": PASSWORD})

    assert points_of(tournament)[sara] == earned
    assert sara in seated(hurried(tournament))[0]


def test_a_guests_points_replace_a_place_that_the_account_has_not_played():
    tournament, browser, sara = opened(person()), Client(), person("sara")
    browser.post(f"/t/{tournament.code}/join/", {"name": "Pip"})
    earned = points_of(played(started(tournament)))[guest := get_user(browser)]
    place = tournament.entries.get(user=guest)
    joined(tournament, sara)

    browser.post("/accounts/login/", {"username": "sara", "password": PASSWORD})

    assert tournament.entries.get(user=sara) == place
    assert points_of(tournament)[sara] == earned
    assert tournament.entries.count() == 2


def test_housekeeping_clears_away_only_what_was_never_played(clock):
    kept, forgotten = played(started(opened(*people(2), rounds=1))), opened(person())
    code_of(kept)
    clock.shift(timedelta(days=15))
    settle(forgotten)
    clock.shift(timedelta(days=8))

    while clear_old_rows():
        pass

    assert list(Tournament.objects.all()) == [kept]
    assert not SpokenCode.objects.exists()
