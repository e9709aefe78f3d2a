import json
import re

import pytest
from django.urls import reverse

from accounts import user_data
from accounts.services import create_guest
from games.path.models import BestTry
from games.path.progress import Progress
from games.path.selectors import stage_to_continue
from games.stages import STAGES
from tests import path
from tests.matches import PASSWORD, as_user, dealt, in_english, person, play_out

pytestmark = pytest.mark.django_db


def open_stages(*won):
    progress = Progress(dict.fromkeys(won, 1))
    return [number for number, stage in STAGES.items() if progress.is_open(stage)]


def test_a_win_opens_the_next_stage_and_every_chapter_can_be_begun():
    assert open_stages() == [1, 7, 13, 19]
    assert open_stages(1, 2, 13) == [1, 2, 3, 7, 13, 14, 19]


@pytest.mark.parametrize(
    ("won", "expected"),
    [((), 1), ((1, 2), 3), ((1, 7), 8), ((1, *range(19, 25)), 2), (range(1, 25), None)],
)
def test_the_next_stage(won, expected):
    assert Progress(dict.fromkeys(won, 1)).next_stage is STAGES.get(expected)


def test_a_newcomer_is_led_to_the_lessons_for_their_first_few_matches():
    sara = person()
    assert stage_to_continue(None) is STAGES[1]
    for _ in range(5):
        assert stage_to_continue(sara) is STAGES[1]
        dealt(sara, bots=1)
    assert stage_to_continue(sara) is None


def test_a_player_is_on_the_path_until_they_play_three_other_matches_in_a_row():
    sara = person()
    path.won(sara, 7)
    for _ in range(3):
        assert stage_to_continue(sara) is STAGES[8]
        dealt(sara, bots=1)
    assert stage_to_continue(sara) is None


def test_the_map_shows_ones_own_stars_and_marks_the_next_stage():
    sara = person()
    path.give(sara, 1, stars=3)
    path.give(sara, 2, stars=2)
    page = in_english(sara).get("/path/").text
    assert re.findall(r"Stars: (\d) of 3", page) == ["3", "2"]
    assert "5 of 72" in page
    assert re.findall(r'href="/path/(\d+)/" aria-current="step"', page) == ["3"]
    assert "5 of 72" in in_english(sara).get(reverse("progress"), follow=True).text
    assert "5 of 72" in in_english(sara).get("/").text
    assert "0 of 72" in in_english(person()).get("/path/").text


def test_stars_follow_a_guest_who_registers():
    guest = create_guest()
    play_out(path.begin(guest, 1))
    fields = {"username": "Sara", "password1": PASSWORD, "password2": PASSWORD}
    as_user(guest).post(reverse("accounts:register"), fields)
    assert list(BestTry.objects.values_list("user__username", "stars")) == [("Sara", 3)]


def test_signing_in_keeps_the_better_of_each_stage_and_the_unfinished_try():
    guest, sara = create_guest(), person("Sara")
    path.give(guest, 7, 8, 9, stars=2)
    path.give(sara, 7, stars=3)
    path.give(sara, 8, 13)
    match = path.begin(guest, 1)

    as_user(guest).post(reverse("accounts:login"), {"username": "Sara", "password": PASSWORD})
    play_out(match)

    assert path.stars_of(sara) == {1: 3, 7: 3, 8: 2, 9: 2, 13: 1}
    assert path.stars_of(guest) == {}


def test_stars_are_in_the_download_and_go_with_the_account():
    sara = person()
    play_out(path.begin(sara, 1))
    path.begin(sara, 2)
    [row] = json.loads(as_user(sara).post(reverse("download_account")).text)["path"]
    assert (row["stage"], row["stars"], bool(row["earned_at"])) == (1, 3, True)

    user_data.delete_account(user=sara)

    assert not BestTry.objects.exists()
