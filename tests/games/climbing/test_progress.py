import re
from xml.etree import ElementTree

import pytest
from django.contrib.staticfiles import finders
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.services import create_guest
from accounts.user_data import delete_account, download
from games.bots import Level
from games.climbing import awards, skill
from games.climbing.badges import Badge
from games.climbing.careers import career_of
from games.climbing.models import Award
from games.matches import leaving, tables
from games.models import StoredReview
from games.rules import CLASSIC
from tests.climbing import beat_bot, result_of
from tests.finished import reviewed
from tests.matches import PASSWORD, as_user, people, person

pytestmark = pytest.mark.django_db
EASY, NORMAL, EXPERT = Level


def new_badges(user, match):
    return as_user(user).get(match.get_absolute_url()).context["new_badges"]


def shown_badges(client, path):
    return set(re.findall(r'data-badge="(.*?)"', client.get(path, follow=True).text))


def with_skill(user, score, **fields):
    scores = [{"skill": score, "luck": 0}, {"skill": 1, "luck": 0}]
    match = result_of(user, EASY, **fields)
    StoredReview.objects.create(match=match, state="done", result={"scores": scores})


def test_each_badge_has_a_picture_of_its_own_and_a_task():
    pictures = [ElementTree.parse(finders.find(f"art/badge-{one}.svg")) for one in Badge]
    assert len({ElementTree.tostring(one.getroot()) for one in pictures}) == len(Badge) == 12
    assert [one for one in Badge if "{" in one.task] == []


def test_a_match_counts_under_its_strongest_bot_unless_a_person_played():
    sara, nima = people(2)
    result_of(sara, EASY)
    result_of(sara, EASY, won=False)
    result_of(sara, NORMAL, EXPERT, EASY)
    result_of(sara, nima, EXPERT)
    result_of(sara, nima, rated=True, won=False)
    result_of(sara, EXPERT, shared_phone=True)
    leaving.resign(match_id=tables.play_bot(user=sara, ruleset=CLASSIC).pk, user=sara)
    tables.play_bot(user=sara, ruleset=CLASSIC)

    career = career_of(sara)

    record = {level: (tally.won, tally.played) for level, tally in career.by_bot.items()}
    assert record == {EASY: (1, 2), NORMAL: (0, 1), EXPERT: (1, 1)}
    assert career.with_people == (2, 1, 0)


def test_matches_played_earlier_show_as_badges_on_the_profile(client):
    sara, nima = person("sara"), person("nima")
    for _ in range(23):
        result_of(sara, NORMAL, won=False)
    result_of(sara, nima, won=False)
    assert shown_badges(client, "/players/sara/") == {"company"}

    result_of(sara, *[EXPERT] * 4)

    earned = {"company", "regular", "first-win", "beat-expert", "big-table"}
    assert shown_badges(client, "/players/sara/") == earned


def test_a_result_announces_a_badge_and_later_ones_do_not():
    sara = person()
    first = beat_bot(sara, NORMAL)
    assert not Award.objects.exists()  # No move waited for it.
    assert {Badge.FIRST_WIN, Badge.BEAT_NORMAL} <= set(new_badges(sara, first))
    assert Badge.FIRST_WIN not in new_badges(sara, beat_bot(sara))
    assert Badge.FIRST_WIN in new_badges(sara, first)


def test_seeing_a_result_again_writes_nothing():
    sara = person()
    client, page = as_user(sara), beat_bot(sara).get_absolute_url()
    client.get(page)
    with CaptureQueriesContext(connection) as queries:
        assert 'id="new-badges"' in client.get(page).text
    assert [one for one in queries if not one["sql"].lstrip("(").startswith("SELECT")] == []


def test_a_spectator_earns_nothing():
    sara, nima = people(2)
    assert new_badges(nima, beat_bot(sara)) == []
    assert not Award.objects.exists()


def test_a_guest_sees_their_progress_and_keeps_it_on_signing_in():
    sara, guest = person("sara"), create_guest()
    awards.give(user=sara, badges=[Badge.DOWNPOUR, Badge.COMEBACK])
    awards.give(user=guest, badges=[Badge.DOWNPOUR, Badge.SAFE_PIG])
    result_of(guest, EASY)
    client = as_user(guest)
    assert shown_badges(client, "/progress/") == {"downpour", "safe-pig", "first-win"}

    client.post("/accounts/login/", {"username": "sara", "password": PASSWORD})

    assert client.get("/progress/").url == "/players/sara/"
    assert shown_badges(client, "/progress/") == {"downpour", "safe-pig", "first-win", "comeback"}
    assert career_of(sara).by_bot[EASY].won == 1


def test_only_the_owner_is_shown_what_is_still_to_earn(client):
    sara = person("sara")
    assert "to-earn" not in client.get("/players/sara/").text
    assert as_user(sara).get("/players/sara/").text.count("to-earn") == len(Badge)
    assert client.get("/progress/").text.count("to-earn") == len(Badge)


def test_badges_are_in_the_download_and_go_with_the_account():
    sara = person()
    result_of(sara, EASY)
    awards.give(user=sara, badges=[Badge.COMEBACK])
    badges = download(user=sara, absolute_url=str)["badges"]
    assert [one["badge"] for one in badges] == ["comeback", "first-win"]
    delete_account(user=sara)
    assert not Award.objects.exists()


def test_the_trend_reads_the_players_own_score_from_a_real_review():
    sara = person()
    review = reviewed(beat_bot(sara, size=3))
    assert skill.trend_of(sara).scores == [review.scores[0].skill]


def test_the_trend_is_the_average_of_five_reviewed_matches(client):
    sara = person("sara")
    assert skill.trend_of(sara) is None
    for score in (10, 50, 50, 50, 50, 50, None, 60, 60, 70, 80, 80):
        with_skill(sara, score)
    with_skill(sara, 0, shared_phone=True)
    StoredReview.objects.create(match=result_of(sara, EASY))

    trend = client.get("/players/sara/").context["skill"]

    assert (len(trend.scores), trend.latest, trend.change) == (11, 70, 20)
    assert trend.line.split()[::10] == ["0.0,90.0", "100.0,30.0"]


def test_the_trend_reads_only_the_latest_reviews():
    sara = person()
    for score in range(skill.SHOWN + 2):
        with_skill(sara, score)
    assert skill.trend_of(sara).scores == list(range(2, skill.SHOWN + 2))
