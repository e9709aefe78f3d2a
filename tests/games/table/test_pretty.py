"""What the pages of a pretty match show, and that those of a classic one have none of it."""

import re

import pytest
from django.urls import reverse
from django.utils import translation

from games.matches.refusals import AgainstTheRules
from games.rules import CLASSIC, PRETTY, Card, Pig, Play, Turn, View
from games.table import words
from games.table.board import Board, Player
from games.table.exercises import Exercise
from games.table.hand import hand_on_turn
from tests.finished import reviewed, with_a_missed_win
from tests.games.matches.test_pretty import holding
from tests.matches import as_user, dealt, people, person

CLEAN, MUDDY, DRESSED = Pig(), Pig(dirty=True), Pig(pretty=True)
DRESSED_MUD = Pig(dirty=True, pretty=True)
PLAYERS = [Player("Sara", "cat"), Player("Nima", "dog")]
OF_THE_PRETTY_GAME = re.compile(r"pretty|beauty|\bbird\b|\bdash\b|new-cards", re.IGNORECASE)


@pytest.fixture(autouse=True)
def _english():
    with translation.override("en"):
        yield


def position(theirs, hand=(Card.BEAUTY, Card.DASH, Card.MUD), mine=(CLEAN,) * 3):
    return View(
        seat=0,
        hand=hand,
        pigs=(mine, theirs),
        draw_pile=9,
        discard_pile=(),
        history=(),
        turn=0,
        ruleset=PRETTY,
        cards_on_turn=len(hand),
    )


@pytest.mark.parametrize(
    ("row", "ways", "has_won"),
    [
        ((DRESSED, DRESSED_MUD, CLEAN), ["pretty"], False),
        ((MUDDY, MUDDY, CLEAN), ["dirty"], False),
        ((MUDDY, MUDDY, DRESSED_MUD), ["dirty"], False),
        ((MUDDY, MUDDY, DRESSED), [], False),
        ((DRESSED, DRESSED, Pig(dirty=True, barn=True, door=True)), [], False),
        ((DRESSED, DRESSED_MUD, DRESSED), [], True),
        ((MUDDY, MUDDY, MUDDY), [], True),
    ],
)
def test_a_seat_is_flagged_one_card_from_either_way_to_win(row, ways, has_won):
    seat = Board.of(position(row), PLAYERS, [], "en").seats[1]
    assert re.findall(r'data-way="(\w+)"', seat) == ways
    assert ('class="seat won"' in seat) == has_won


@pytest.mark.parametrize(
    ("theirs", "mine", "warned"),
    [
        ((DRESSED, CLEAN, DRESSED), (CLEAN,) * 3, [("beauty", "1-1:rivalWins")]),
        ((MUDDY, MUDDY, DRESSED_MUD), (CLEAN,) * 3, [("dash", "1-2:rivalWins")]),
        ((MUDDY, MUDDY, DRESSED), (CLEAN,) * 3, []),
        ((CLEAN,) * 3, (DRESSED, DRESSED, CLEAN), []),
    ],
)
def test_only_a_move_that_makes_a_rival_win_has_that_warning(theirs, mine, warned):
    hand, _buttons = hand_on_turn(position(theirs, mine=mine), "en")
    assert re.findall(r'data-card="(\w+)"[^>]* data-warnings="(.*?)"', hand) == warned


def test_a_pretty_pigs_name_says_what_is_underneath():
    assert words.pig_name(DRESSED, 0) == "Pig 1: pretty, clean underneath, in the open"
    housed = DRESSED_MUD._replace(barn=True)
    assert words.pig_name(housed, 2) == "Pig 3: pretty, muddy underneath, in a barn"


def test_a_sentence_says_whose_pig_was_made_pretty():
    own, other = (
        words.sentence(Turn(0, Play(Card.BEAUTY, seat, 0)), "AB", "en") for seat in (0, 1)
    )
    assert own == '<bdi translate="no">A</bdi> made their own pig pretty.'
    assert other == '<bdi translate="no">A</bdi> made <bdi translate="no">B</bdi>\'s pig pretty.'


def test_an_exercise_during_a_bird_follows_the_pretty_rules():
    exercise = Exercise(position((CLEAN,) * 3, hand=(Card.MUD, Card.BEAUTY)), PLAYERS)
    assert exercise.posted_move('{"play": "beauty", "target": [1, 0]}') == Play(Card.BEAUTY, 1, 0)
    with pytest.raises(AgainstTheRules):
        exercise.posted_move('{"exchange": ["mud", "beauty"]}')
    table = exercise.page_context()["table"]
    assert "Cards left to use: 2" in table
    assert "exchange-all" not in table


@pytest.mark.django_db
@pytest.mark.parametrize("ruleset", [CLASSIC, PRETTY], ids=lambda ruleset: ruleset.name)
def test_every_page_of_a_match_has_the_pretty_game_only_if_the_match_does(ruleset):
    users = people(2)
    client, match = as_user(users[0]), dealt(*users, ruleset=ruleset)
    client.cookies["django_language"] = "en"
    pages = [client.get(match.get_absolute_url()).text]
    sheet = re.search(r'hx-get="(/rules/.*?)"', pages[0])[1]
    guide = client.get(sheet, headers={"HX-Request": "true"}).text
    finished, mistake, _ = with_a_missed_win(*users, ruleset=ruleset)
    reviewed(finished)
    links = [finished.get_absolute_url() + page for page in ("", "replay/", "review/", "fair/")]
    links.append(reverse("try_again", args=[finished.code, mistake]))
    answers = [client.get(link) for link in links]
    assert {answer.status_code for answer in answers} == {200}
    pages += [answer.text for answer in answers]

    if ruleset == CLASSIC:
        assert [OF_THE_PRETTY_GAME.findall(page) for page in (guide, *pages)] == [[]] * 7
    else:
        assert all("/css/pretty." in page for page in pages)
        assert "Lucky bird" in guide
        assert "5 pigs" not in guide


@pytest.mark.django_db
def test_a_hint_names_the_bird():
    sara = person()
    match = holding(Card.BIRD, Card.BEAUTY, Card.BEAUTY, users=[sara], bots=1)
    client = as_user(sara)
    client.cookies["django_language"] = "en"
    assert "Play “Lucky bird”." in client.post(reverse("hint", args=[match.code])).text


@pytest.mark.django_db
def test_the_rules_page_teaches_both_games(client):
    client.cookies["django_language"] = "en"
    page = client.get("/rules/").text
    counts = re.findall(r'(?s)<span class="card (\w+)".*?(\d+) cards<', page)
    assert {card: int(count) for card, count in counts} == PRETTY.card_counts
    assert "/css/pretty." in page
