import re
from random import Random
from unittest.mock import patch

import pytest
from django.urls import reverse
from django.utils import translation

from games.bots import Level
from games.matches import turns
from games.models import Match, Seat
from games.models.bot_characters import CHARACTERS
from games.rules import PRETTY, Card, Play
from games.table import remarks
from games.table.bot_lines import LINES
from tests.games.table.stories import PASS, RAIN, after, mud, wash
from tests.matches import as_user, dealt, in_english, now_at, people, person, step

SEATS = [Seat(index=0), Seat(index=1, bot=Level.EASY.value, bot_number=5)]
WASHED = [PASS, mud(1, 0), wash(1, 0)]
WET, NO_DUCK = "Cheep! My feathers are wet!", "I'm a chick, not a duck!"
ANSWERED = "Cheep! How did you do that?"
BEAUTY, DASH = Play(Card.BEAUTY, 0, 0), Play(Card.DASH, 0, 0)


def said(*moves, since=0, seats=SEATS, **game):
    with translation.override("en"):
        remark = remarks.latest(after(*moves, **game), seats, since=since)
    return remark and remark.words


def line_in(html):
    return re.search(r'<p id="remark".*?</p>', html)[0]


def until_a_remark(match):
    """Play on, the same way each time, until a bot says something in mid-game."""
    while not remarks.latest((now := now_at(match)).view(None), now.seats, since=0):
        with patch.object(turns, "SystemRandom", return_value=Random(1)):
            step(match)
    assert now.match.is_playing
    return now.match


@pytest.mark.parametrize(
    ("moves", "words"),
    [
        (WASHED, WET),
        ([*WASHED, PASS], WET),
        ([*WASHED, PASS, PASS], None),
        ([PASS, mud(1, 0), RAIN], WET),
        ([PASS, PASS, RAIN], None),
        ([PASS, mud(1, 0), PASS, RAIN], None),
        ([mud(0, 0), wash(0, 0)], None),
        ([mud(0, 0), wash(0, 0), mud(0, 0)], ANSWERED),
        ([mud(0, 0), wash(0, 0), mud(0, 1)], None),
        ([Play(Card.BARN, 0, 0), Play(Card.LIGHTNING, 0, 0), Play(Card.BARN, 0, 0)], ANSWERED),
        ([*[PASS] * 4, mud(0, 0), mud(1, 0), PASS, wash(0, 0), wash(1, 0)], ANSWERED),
    ],
)
def test_a_bot_speaks_for_a_round_when_it_is_washed_or_answered(moves, words):
    assert said(*moves) == words


def test_taking_off_a_bots_beauty_card_answers_it():
    assert said(PASS, BEAUTY, DASH, ruleset=PRETTY) == ANSWERED


def test_a_bot_speaks_only_now_and_then_and_varies_its_words():
    assert {said(*[PASS] * 2 * rounds, *WASHED) for rounds in range(7)} == {WET, NO_DUCK, None}


def test_a_bot_speaks_at_its_own_win_but_a_person_never_does():
    story = [move for pig in range(5) for move in (PASS, mud(1, pig))]
    assert said(*story) == "Cheep cheep! Play with me again!"
    assert said(*story, seats=SEATS[::-1]) is None
    assert said(*WASHED, seats=SEATS[::-1]) is None


def test_an_attack_in_a_set_positions_past_is_not_answered():
    assert said(mud(0, 0), wash(0, 0), mud(0, 0), since=2) is None


@pytest.mark.parametrize("language", ["en", "fa"])
def test_every_bot_has_short_lines_of_its_own(language):
    assert {level: len(bots) for level, bots in LINES.items()} == {
        level: len(names) for level, names in CHARACTERS.items()
    }
    bots = [bot for level in LINES.values() for bot in level]
    with translation.override(language):
        lines = [str(line) for bot in bots for line in (*bot.washed, bot.answered, bot.wins)]
    assert len(set(lines)) == len(lines)
    assert max(map(len, lines)) <= 34


@pytest.mark.django_db
class TestAtTheTable:
    def test_every_viewer_gets_the_same_remark_in_the_page_and_in_a_poll(self):
        match = until_a_remark(dealt(sara := person(), bots=2, seed=2))
        paths = match.get_absolute_url(), reverse("poll", args=[match.code])
        [line] = {line_in(in_english(who).get(at).text) for who in (sara, None) for at in paths}
        assert re.search(r"Bot \w+</bdi>: </span><q>.+</q>", line)

    def test_a_set_positions_past_draws_no_remark(self):
        match = until_a_remark(dealt(sara := person(), bots=2, seed=2))
        Match.objects.update(practice_from=match.move_count, version=match.version + 1)
        assert "<q>" not in line_in(as_user(sara).get(match.get_absolute_url()).text)

    def test_a_table_with_no_bots_has_neither_the_line_nor_its_switch(self):
        sara, nima = people(2)
        page = as_user(sara).get(dealt(sara, nima).get_absolute_url()).text
        assert " hidden>" in line_in(page)
        assert "bot_remarks" not in page

    def test_remarks_are_turned_off_in_the_settings_and_that_is_in_the_download(self):
        match = until_a_remark(dealt(sara := person(), bots=2, seed=2))
        browser = as_user(sara)
        assert re.search(r'name="bot_remarks"[^>]* checked', browser.get(reverse("account")).text)
        kept = ("avatar", "language", "theme", "text_size", "chat")
        browser.post(reverse("account"), {name: getattr(sara, name) for name in kept})
        assert line_in(browser.get(match.get_absolute_url()).text).endswith(" hidden></p>")
        assert browser.post(reverse("download_account")).json()["settings"]["bot_remarks"] is False
