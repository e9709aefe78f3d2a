import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from accounts.forms import NameField
from accounts.models import User
from games import ratings
from games.demo import drafts, filling
from games.matches.reveal import reveal
from games.models import Match, Rating, RatingChange, RatingEntry, Seat, WeeklyScore
from tests.matches import person

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def few_games(monkeypatch):
    monkeypatch.setattr(drafts, "GAMES_A_SIZE", 2)
    monkeypatch.setattr(drafts, "RESIGNED_SHARE", 0.3)
    monkeypatch.setattr(filling, "BATCH", 16)


def folded():
    return [
        set(Rating.objects.values_list("user", "mu", "sigma", "points", "matches", "wins")),
        set(WeeklyScore.objects.values_list("user", "week", "gain", "matches", "wins")),
        set(RatingChange.objects.values_list("entry__match", "user", "gain", "provisional")),
    ]


def test_every_match_passes_check_record_and_ends_as_its_seats_say(tmp_path):
    steps = []
    filling.fill(players=8, matches=40, seed=1, progress=steps.append)
    matches, file, out = list(Match.objects.order_by("pk")), tmp_path / "records", StringIO()
    file.write_text("\n".join(json.dumps(reveal(match).to_json()) for match in matches))

    call_command("check_record", file, lines=True, stdout=out)

    assert steps == [16, 16, 8]
    assert {match.end_reason for match in matches} == {"won", "left"}
    for match, line in zip(matches, out.getvalue().splitlines(), strict=True):
        position, first = json.loads(line), match.seats.get(place=1)
        assert position["moves"] == match.move_count
        assert position["winner"] == (first.index if match.end_reason == "won" else None)
        assert not first.has_left
        assert match.moves.last().at == match.ended_at < timezone.now()


def test_the_ratings_are_what_entering_the_results_one_by_one_gives(time_machine):
    filling.fill(players=6, matches=40, seed=2)
    filled = folded()
    RatingEntry.objects.all().delete()
    Rating.objects.all().delete()
    WeeklyScore.objects.all().delete()

    for match in Match.objects.filter(rated=True).order_by("ended_at"):
        time_machine.move_to(match.ended_at, tick=False)
        ratings.enter_result(match=match, seats=list(match.seats.all()))

    assert all(filled)
    assert folded() == filled


def test_a_rebuild_agrees_with_annulments_that_were_entered_live():
    filling.fill(players=4, matches=20, seed=3)
    for match in Match.objects.filter(rated=True)[:3]:
        ratings.annul(match=match)
    live = folded()

    ratings.rebuild()

    assert folded() == live


def test_one_seed_gives_one_history():
    def history(seed):
        filling.fill(players=5, matches=10, seed=seed)
        seats = Seat.objects.order_by("pk")
        told = list(seats.values_list("user__username", "place", "match__seed_hash"))
        for model in (RatingEntry, Match, User):
            model.objects.all().delete()
        return told

    assert history(4) == history(4) != history(5)


def test_the_players_have_valid_names_and_no_password():
    users = filling.fill(players=90, matches=0)

    assert User.objects.count() == 90
    assert [NameField().clean(user.username) for user in users] == [u.username for u in users]
    assert not any(user.has_usable_password() for user in users)


def test_given_accounts_play_too_and_keep_their_names():
    sara = person("سارا")
    filling.fill(players=40, matches=60, including=[sara])

    assert User.objects.count() == 41
    assert sara.seats.exists()


def test_the_command_fills_an_empty_database_and_no_other():
    call_command("fill", players=2, matches=5, stdout=StringIO())
    with pytest.raises(CommandError, match="already"):
        call_command("fill", players=3, matches=1)

    assert (User.objects.count(), Match.objects.count()) == (2, 5)


def test_a_single_real_account_stops_it():
    person()
    with pytest.raises(filling.CannotFill):
        filling.fill(players=2, matches=1)


def test_the_command_leaves_a_public_site_alone_even_while_it_is_empty(settings):
    settings.PUBLIC_URL = "https://khouki.example"
    with pytest.raises(CommandError, match="real site"):
        call_command("fill")
