"""The home page's main button says what it will do, and does it."""

import re

import pytest
from django.utils.html import strip_tags

from games.bots import Level
from games.lobby import rematch
from games.matches import leaving, tables
from games.models import Match, Ticket
from games.models.time_controls import DAY
from games.path.selectors import NEW_FOR_MATCHES
from games.rooms import membership
from games.rules import CLASSIC, PRETTY
from tests.matches import (
    advance,
    be_present,
    dealt,
    in_english,
    people,
    person,
    play_out,
    quick,
    waiting,
)
from tests.queries import queries_for
from tests.rooms import deal, gathered, lose

pytestmark = pytest.mark.django_db


class MainButton:
    def __init__(self, user):
        self.browser = in_english(user)
        page = self.browser.get("/").text
        assert page.count('data-action="continue"') == 1
        self.html = page.partition('<div id="main-button">')[2].partition("</div>")[0]
        self.words = " ".join(strip_tags(self.html).split())

    def press(self):
        """Return the address that it leads to."""
        if form := re.search(r'<form method="post" action="(.*?)"', self.html):
            fields = dict(re.findall(r'name="(\w+)" value="(.*?)"', self.html))
            return self.browser.post(form[1], fields).url
        return re.search(r'data-action="continue" href="(.*?)"', self.html)[1]


@pytest.fixture
def sara():
    """A player who is no longer learning."""
    user = person()
    for _ in range(NEW_FOR_MATCHES):
        resigned(dealt(user, person()), user)
    return user


def resigned(match, user):
    leaving.resign(match_id=match.pk, user=user)
    return match


def against_bots(user, level, size=2, ruleset=CLASSIC):
    return resigned(tables.play_bot(user=user, level=level, size=size, ruleset=ruleset), user)


def test_a_new_visitor_is_dealt_the_first_stage():
    button = MainButton(None)
    assert button.words.startswith("Let's play!")
    assert button.press() == Match.objects.get(stage_number=1).get_absolute_url()
    assert MainButton(Match.objects.get().host).words == "Your turn! Stage 1"


def test_a_learner_is_led_to_the_next_stage():
    browser = in_english(user := person())
    browser.post("/path/1/")
    play_out(Match.objects.get())
    button = MainButton(user)
    assert button.words.startswith("Play stage 2")
    assert button.press() == Match.objects.get(stage_number=2).get_absolute_url()


def test_a_turn_comes_before_a_stage_and_people_before_a_slow_match_and_that_before_bots():
    user = person()
    for table in ({"bots": 1}, {"clock": 3 * DAY}, {"clock": DAY}, {"clock": None}, {"clock": 30}):
        match = dealt(user, *people(0 if "bots" in table else 1), **table)
        button = MainButton(user)
        assert button.words.startswith("Your turn!")
        assert button.press() == match.get_absolute_url()


def test_people_who_are_playing_come_before_ones_turn_against_a_bot():
    user = person()
    dealt(user, bots=1)
    live = dealt(person(), user, clock=30)
    assert MainButton(user).press() == live.get_absolute_url()


def test_it_leads_back_to_people_who_are_playing_but_not_to_a_slow_match_or_an_undealt_table():
    user = person()
    advance(dealt(user, person(), clock=DAY), 1)
    waiting(user, person())
    assert MainButton(user).words.startswith("Let's play!")

    live = dealt(person(), user, person())
    assert MainButton(user).words.startswith("Back to the table")
    assert MainButton(user).press() == live.get_absolute_url()

    resigned(live, user)
    assert "Back to the table" not in MainButton(user).words


def test_a_rematch_is_on_the_button_and_moves_to_the_list_for_a_turn():
    user, nima = person(), person("Nima")
    offer = rematch.rematch(match_id=resigned(dealt(user, nima), user).pk, user=nima)
    be_present(nima, offer)
    assert MainButton(user).words == "Rematch Nima wants a rematch!"
    assert MainButton(user).press() == offer.get_absolute_url()

    turn = dealt(user, person(), clock=DAY)
    assert re.findall(r'href="/m/(\w+)/"', in_english(user).get("/").text) == [
        turn.code,
        offer.code,
    ]


def test_the_usual_bots_are_the_commonest_of_late(sara):
    for _ in range(4):
        against_bots(sara, Level.EASY)
    for _ in range(3):
        against_bots(sara, Level.EXPERT, 3, PRETTY)
    against_bots(sara, Level.NORMAL)

    button = MainButton(sara)
    button.press()

    assert button.words == "Play again Against the expert bot, 3 players, Pretty pigs"
    match = Match.objects.latest("pk")
    assert (match.ruleset, [seat.bot for seat in match.seats.all()]) == (
        "pretty",
        ["", "expert", "expert"],
    )


def test_a_rematch_with_bots_counts_and_the_latest_game_wins_a_tie(sara):
    first = against_bots(sara, Level.EASY)
    resigned(rematch.rematch(match_id=first.pk, user=sara), sara)
    against_bots(sara, Level.NORMAL)
    assert "easy bot" in MainButton(sara).words
    against_bots(sara, Level.NORMAL)
    assert "normal bot" in MainButton(sara).words


@pytest.mark.parametrize(("others", "size"), [(1, None), (2, 3)])
def test_the_usual_game_can_be_quick_match(sara, others, size):
    resigned(quick(sara, *people(others)), sara)
    button = MainButton(sara)
    button.press()
    assert "Quick match" in button.words
    assert Ticket.objects.get(user=sara, match=None).size == size


def test_the_usual_game_can_be_on_one_phone(sara):
    resigned(tables.play_on_one_phone(user=sara, names=["Sara", "Nima"], ruleset=CLASSIC), sara)
    assert MainButton(sara).press() == "/play/phone/"


def test_the_usual_game_can_be_a_room_until_one_leaves_it(sara):
    deal(room := gathered(host := person("Nima"), sara), host)
    lose(room, host)
    button = MainButton(sara)
    assert "Back to the room" in button.words
    assert button.browser.get(button.press()).url == room.get_absolute_url()

    membership.leave(room_id=room.pk, user=sara)
    assert MainButton(sara).words == "Play again Against the easy bot"


def test_the_usual_game_takes_as_many_queries_for_many_rooms_as_for_one(sara):
    def queries_after_games_in(rooms):
        for host in people(rooms):
            deal(room := gathered(host, sara), host)
            lose(room, host)
        return len(queries_for(MainButton(sara).browser, "/"))

    assert queries_after_games_in(1) == queries_after_games_in(4) <= 20
