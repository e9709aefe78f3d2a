import re

import pytest

from accounts.services import create_guest
from games.bots import Level
from games.matches import leaving, practice, tables
from games.models import Match
from games.rules import CLASSIC
from tests.climbing import beat_bot
from tests.matches import dealt, in_english, now_at, people, person, play_out

pytestmark = pytest.mark.django_db


def result(user, match):
    page = in_english(user).get(match.get_absolute_url()).text
    return re.search(r'<section class="box result.*?</section>', page, re.DOTALL)[0]


def buttons(html):
    return re.findall(r'class="button[^>]*>\s*<svg.*?</svg>\s*([^<]+)', html, re.DOTALL)


def lost_by(loser, winner, **table):
    match = dealt(loser, winner, **table)
    leaving.resign(match_id=match.pk, user=loser)
    return match


def test_the_winner_is_cheered_and_the_loser_gets_a_kind_word_and_no_link_to_register():
    match = lost_by(guest := create_guest(), sara := person("sara"))
    lost, won, watched = (result(user, match) for user in (guest, sara, None))
    assert ["kind-word" in html for html in (lost, won, watched)] == [True, False, False]
    assert ["art/trophy" in html for html in (lost, won, watched)] == [False, True, True]
    assert ["You won!" in html for html in (lost, won, watched)] == [False, True, False]
    assert "register" not in lost


def test_the_kind_words_vary():
    sara, nima = people(2)
    results = (result(sara, lost_by(sara, nima)) for _ in range(3))
    assert len({re.search(r'"kind-word">(.+?)<', html)[1] for html in results}) == 3


def test_nobody_is_consoled_on_the_phone_that_won():
    sara = person()
    match = play_out(tables.play_on_one_phone(user=sara, names=["Ava", "Pip"], ruleset=CLASSIC))
    assert now_at(match).losers == []
    assert "kind-word" not in result(sara, match)


def test_places_are_words_and_there_are_three_buttons():
    match = lost_by(*(users := people(2)))
    html = result(users[0], match)
    assert re.findall(r'class="place\b[^>]*>(\w+)', html) == ["1st", "2nd"]
    assert buttons(html) == ["Rematch", "Share", "Review"]
    assert buttons(result(None, match)) == ["Replay", "Share", "Review"]


def test_practice_is_tried_again_from_the_same_move_in_one_tap():
    sara = person()
    start = practice.Start.at(beat_bot(sara, Level.EASY), moves=2, seat=1)
    match = play_out(practice.play_on(user=sara, start=start))
    html = result(sara, match)
    assert buttons(html) == ["Try again", "Share", "Review"]

    fields = dict(re.findall(r'name="(move|seat)" value="(\d+)"', html))
    in_english(sara).post(re.search(r'action="(/[^"]+)"', html)[1], fields)

    again = Match.objects.latest("pk")
    assert (again.is_playing, again.practice_from, again.seats.get(user=sara).index) == (True, 2, 1)
