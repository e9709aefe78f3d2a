import json
import re

import pytest
from django.urls import reverse

from accounts.models import Sanction, User
from games.climbing.careers import career_of
from games.matches import leaving
from games.matches.refusals import NotTheLessonsMove
from games.models import Match
from games.path import services
from games.path.selectors import games_of_the_try
from games.rules import Card, Exchange, Play
from games.rules.reader import record_from_json
from games.stages import STAGES
from games.stages.lessons import LESSONS
from tests import path
from tests.finished import reviewed
from tests.matches import as_user, in_english, now_at, person, play_out, race, step, table_html

pytestmark = pytest.mark.django_db


def stars_shown(user, match):
    return re.findall(r'data-stars="(\d)"', as_user(user).get(match.get_absolute_url()).text)


def test_one_post_makes_a_guest_and_deals_the_first_stage_and_looking_makes_neither(client):
    assert client.get("/path/").status_code == client.get("/path/1/").status_code == 200
    assert not User.objects.exists()

    response = client.post("/path/1/")

    match = Match.objects.get()
    assert response.url == match.get_absolute_url()
    assert (match.stage_number, match.public, match.clock, match.seed_hash) == (1, False, None, "")
    assert match.user_id_on_turn == User.objects.get(kind="guest").pk


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.number)
def test_a_lesson_refuses_every_other_move_loses_nothing_by_it_and_is_won(lesson):
    sara = person()
    match = path.begin(sara, lesson.number, opened=lesson.number > 1)
    for _ in lesson.steps:
        view = now_at(match).view(0)
        strays = [move for move in view.legal if move not in match.lesson_moves(view)]
        for move in strays:
            with pytest.raises(NotTheLessonsMove):
                step(match, move)
        assert now_at(match).view(0) == view
        step(match)
        if now_at(match).match.is_playing:
            [scripted, *_] = match.lesson_moves(now_at(match).view(1))
            step(match)
            assert now_at(match).view(0).history[-1].move == scripted
    assert path.stars_of(sara)[lesson.number] == 3
    assert stars_shown(sara, match) == ["3"]


def test_a_lessons_table_offers_only_the_steps_cards_and_pigs():
    table = table_html(now_at(path.begin(person(), 3, opened=True)), 0, "en")
    assert re.findall(r'data-card="(\w+)" data-playable data-targets="(.*?)"', table) == [
        ("barn", "0-2"),
        ("barn", "0-2"),
    ]
    assert 'data-card="rain" data-later="Keep that card for later."' in table
    assert 'data-action="exchange" disabled' in table


def test_a_challenge_allows_every_move_and_hints_and_a_lesson_gives_no_hint():
    sara = person()
    hint = as_user(sara).post(reverse("hint", args=[path.begin(sara, 1).code]))
    assert hint.status_code == 403
    match = path.begin(sara, 7)
    assert as_user(sara).post(reverse("hint", args=[match.code])).status_code == 200
    step(match, Exchange(now_at(match).view(0).hand))


def test_a_lesson_that_a_release_has_changed_is_played_on_freely():
    sara = person()
    match = path.begin(sara, 1)
    Match.objects.filter(pk=match.pk).update(stage_number=2, version=match.version + 1)
    step(match, Play(Card.MUD, 0, 0))
    assert play_out(match).is_finished


def test_the_best_try_is_kept_and_the_result_shows_its_own():
    sara = person()

    def earning(stars):
        return path.played(sara, 7, until=lambda m: m.stage.stars(games_of_the_try(m)) == stars)

    earning(3)
    for stars in (1, 0):
        assert stars_shown(sara, earning(stars)) == [str(stars)]
    assert path.stars_of(sara) == {7: 3}


def test_a_loss_and_resigning_earn_nothing_and_open_nothing():
    sara = person()
    match = path.begin(sara, 1)
    leaving.resign(match_id=match.pk, user=sara)
    assert (path.stars_of(sara), stars_shown(sara, match)) == ({}, ["0"])
    assert as_user(sara).post("/path/2/", {"stars": "3"}).status_code == 403


def test_a_stage_counts_in_no_record_and_replays_with_no_claim_of_a_fair_deal():
    sara = person()
    match, browser = path.won(sara, 7), in_english(sara)
    browser.get(match.get_absolute_url())
    assert (career_of(sara).total.played, sara.awards.count(), match.rated) == (0, 0, False)
    record = json.loads(browser.get(reverse("record", args=[match.code])).text)
    assert "seed" not in record
    assert record_from_json(record).replay().winner == 0
    replay = browser.get(reverse("replay", args=[match.code])).text
    assert "This is a stage of the farm path" in replay
    assert reverse("fair_deal", args=[match.code]) not in replay


def test_a_stage_is_resumed_and_another_replaces_it():
    sara = person()
    first = path.begin(sara, 1)
    step(first)
    assert path.begin(sara, 1) == first
    other = path.begin(sara, 7)
    assert list(Match.objects.unfinished()) == [other]
    assert stars_shown(sara, first) == ["0"]


def test_starting_again_twice_starts_again_once():
    sara = person()
    first, browser = path.begin(sara, 7), as_user(sara)
    one, two = (browser.post("/path/7/", {"giving_up": first.code}).url for _ in range(2))
    assert one == two == Match.objects.unfinished().get().get_absolute_url()
    assert one != first.get_absolute_url()


def test_nobody_can_give_up_anothers_try():
    theirs = path.begin(person(), 7)
    as_user(person()).post("/path/7/", {"giving_up": theirs.code})
    assert now_at(theirs).match.is_playing


@pytest.mark.django_db(transaction=True)
def test_two_tabs_at_once_get_one_try():
    sara = person()
    one, two = race(*[lambda: services.begin(user=sara, stage=STAGES[7])] * 2)
    assert one == two == Match.objects.get()


def test_a_closed_stage_says_why_and_makes_no_guest():
    browser = in_english()
    assert 'data-action="continue"' not in browser.get("/path/8/").text
    refusal = browser.post("/path/8/")
    assert (refusal.status_code, "won the one before it" in refusal.text) == (403, True)
    assert not User.objects.exists()


@pytest.mark.parametrize("number", [0, 25, 10**30])
def test_there_is_no_other_stage(client, number):
    assert client.get(f"/path/{number}/").status_code == 404


def test_a_banned_player_starts_no_stage():
    sara = person()
    Sanction.objects.create(user=sara, kind=Sanction.Kind.BAN, reason="rude")
    assert as_user(sara).post("/path/1/").status_code == 403
    assert not Match.objects.exists()


def test_tries_have_a_limit():
    sara = person()
    for _ in range(240):
        services.TRIES.hit(sara.pk)
    assert as_user(sara).post("/path/1/").status_code == 429


def test_someone_with_the_link_gets_no_lesson_and_no_stars():
    match = path.begin(person(), 1)
    assert "stage-guide" not in as_user(None).get(match.get_absolute_url()).text
    assert stars_shown(None, play_out(match)) == []


@pytest.mark.parametrize("stage", STAGES.values(), ids=lambda stage: stage.number)
def test_every_stage_is_in_persian(stage):
    sara = person()
    match = path.begin(sara, stage.number, opened=stage.number > 1)
    pages = "".join(
        as_user(sara).get(url).text for url in (f"/path/{stage.number}/", match.get_absolute_url())
    )
    lines = [step.line for step in getattr(stage, "steps", ())]
    lines += [feat.sentence.partition("%")[0] for feat in getattr(stage, "feats", ())]
    assert [text for text in (stage.title, stage.story, *lines) if text[:12] in pages] == []


def test_a_review_blames_nobody_for_the_moves_that_a_lesson_fixed():
    review = reviewed(play_out(path.begin(person(), 5, opened=True)))
    assert {decision.verdict for decision in review.decisions} == {"not_judged"}
