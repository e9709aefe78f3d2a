import re

import pytest
from django.urls import reverse
from django.utils import translation

from games.bots.review import Decision, Review, SeatScore, Verdict
from games.matches import endings
from games.models import StoredReview
from games.review import graph, wording
from games.rules import Card, Exchange, Play, Turn
from tests.finished import ended_after, reviewed, with_a_missed_win
from tests.matches import dealt, in_english, now_at, people, person, step

pytestmark = pytest.mark.django_db
BY_HTMX = {"HX-Request": "true"}


@pytest.fixture
def english(client):
    client.cookies["django_language"] = "en"
    return client


def url(match, name="review"):
    return reverse(name, args=[match.code])


def test_a_match_in_play_has_no_review(client):
    match = dealt(player := person(), person())
    client.force_login(player)
    for name in ("review", "review_positions", "review_file"):
        assert client.get(url(match, name)).status_code == 403
    assert not StoredReview.objects.exists()


def test_the_page_answers_at_once_shows_progress_and_then_fills_in(english):
    first, second = ended_after(0, *people(2)), ended_after(0, *people(2))
    assert "going through the match" in english.get(url(first)).text
    assert "1 match is ahead of yours" in english.get(url(second)).text
    assert english.get(url(second, "review_positions")).status_code == 404

    reviewed(first)
    assert "going through the match" in english.get(url(second), headers=BY_HTMX).text
    reviewed(second)
    assert english.get(url(second), headers=BY_HTMX)["HX-Refresh"] == "true"
    assert "too short to tell how" in english.get(url(second)).text


def test_a_review_that_failed_says_so_and_stops_asking(english):
    match = ended_after(0, *people(2))
    StoredReview.objects.create(match=match, state="failed")
    progress = english.get(url(match), headers=BY_HTMX).text
    assert "could not work out" in progress
    assert "hx-get" not in progress


def test_a_mistake_leads_to_the_better_move_on_the_table(english):
    match, missed, winning = with_a_missed_win(*people(2))
    reviewed(match)
    seat, pig = winning.target

    assert f'href="?move={missed - 1}&amp;seat={seat}"' in english.get(url(match)).text
    table = english.get(url(match, "review_positions"), {"move": missed - 1, "seat": seat}).json()
    table = table[str(missed - 1)]
    assert re.findall(r'data-\w+="([^"]*)" data-better', table) == [f"{seat}-{pig}", "mud"]
    best = re.search(r"<button[^>]* data-option.*?</button>", table)[0]
    assert re.search(r"Put mud on a pig in [a-z ]+<.*<b>Wins</b>", best)
    assert table.count("last clean pig, so mud wins the game") == 1


def test_a_better_exchange_marks_each_card_once_in_the_movers_hand_from_any_seat(english):
    match = dealt(*people(2))
    hand = now_at(match).view(0).hand
    step(match, made := Exchange(hand[:1]))
    endings.end_by_moderator(match_id=match.pk)
    review = Review(
        chances=((0.5, 0.5), (0.4, 0.6)),
        decisions=(Decision(1, 0, made, Verdict.BLUNDER, 0.1, Exchange(hand[1:])),),
        turning_points=(),
        scores=(SeatScore(None, 0),) * 2,
    )
    StoredReview.objects.create(match=match, state="done", result=review.to_json())

    def marked(seat):
        page = english.get(url(match), {"seat": seat}).text
        return re.findall(r'data-card="(\w+)" data-better', page)

    assert marked(0) == marked(1) == list(hand[1:])


def test_the_table_of_chances_has_a_row_for_each_position_that_adds_up(english):
    match = ended_after(12, *people(5))
    chances = reviewed(match).chances
    rows = re.findall(r'<tr><th scope="row">.*', english.get(url(match)).text)

    shares = [list(map(int, re.findall(r"<td>(\d+)%", row))) for row in rows]
    assert [sum(row) for row in shares] == [100] * 13
    assert shares == [pytest.approx([100 * chance for chance in row], abs=1) for row in chances]


def test_the_result_screen_leads_to_the_review(client):
    match = ended_after(0, *people(2))
    assert url(match) in client.get(match.get_absolute_url()).text


def test_the_bands_of_the_graph_are_stacked_from_the_top():
    assert graph.bands([(0.5, 0.25, 0.25), (0.1, 0.2, 0.7)]) == [
        "0,0 1,0 1,1000 0,1000",
        "0,500 1,100 1,1000 0,1000",
        "0,750 1,300 1,1000 0,1000",
    ]


def test_the_review_speaks_to_a_player_and_about_them_to_others():
    match, missed, winning = with_a_missed_win(*people(2))
    reviewed(match)
    player = match.seats.get(index=winning.seat).user

    own = in_english(player).get(url(match), {"move": missed - 1}).text
    assert f'data-me="{winning.seat}"' in own
    for said in ("Your chance to win", "You exchanged:", "This is your last clean pig"):
        assert said in own
    assert f'<bdi translate="no">{player.name}</bdi> exchanged' not in own

    others = in_english().get(url(match), {"move": missed - 1, "seat": winning.seat}).text
    assert f'This is <bdi translate="no">{player.name}</bdi>\'s last clean pig' in others
    assert not re.search(r"You (exchanged|played|make)|Your (chance|cards|turn|hand)", others)


def test_the_readers_seat_comes_first():
    users = people(3)
    reviewed(match := ended_after(0, *users))
    page = in_english(users[2]).get(url(match)).text
    assert re.findall(r'<li class="score hue-(\d)', page) == ["2", "0", "1"]


def test_on_a_shared_phone_nobody_is_you():
    reviewed(match := ended_after(0, sara := person("sara"), companions=["Nima"]))
    page = in_english(sara).get(url(match)).text
    assert 'too short to tell how <bdi translate="no">sara</bdi> played' in page
    assert "too short to tell how you played" not in page


def test_every_score_has_its_own_persian_words_for_each_reader():
    scores = [
        SeatScore(skill, luck)
        for skill in (None, 10, 65, 80, 95)
        for luck in (-0.5, -0.1, 0, 0.1, 0.5)
    ]
    narrators = [wording.Narrator(["سارا", "نیما"], you) for you in (None, 0)]
    said = [narrator.score(0, score) for narrator in narrators for score in scores]

    assert len(set(said)) == 2 * len(scores)
    assert not re.search("[a-z0-9{}]", re.sub("</?bdi[^>]*>", "", "".join(said)))


@pytest.mark.parametrize(
    ("skill", "said"), [(49, "the small differences added up"), (80, "We found no mistakes")]
)
def test_a_player_with_no_mistake_is_told_nothing_that_contradicts_their_skill(skill, said):
    match = ended_after(0, sara := person(), person())
    review = Review(((0.5, 0.5),), (), (), (SeatScore(skill, 0), SeatScore(None, 0)))
    StoredReview.objects.create(match=match, state="done", result=review.to_json())
    page = in_english(sara).get(url(match)).text
    assert re.findall("the small differences added up|We found no mistakes", page) == [said]


@pytest.mark.parametrize(
    ("turn", "said"),
    [
        (Turn(0, Play(Card.WASH, 1, 0)), 'You washed <bdi translate="no">Nima</bdi>\'s pig.'),
        (Turn(1, Play(Card.WASH, 0, 0)), '<bdi translate="no">Nima</bdi> washed your pig.'),
        (Turn(0, Play(Card.LIGHTNING, 0, 0)), "You burned down your own barn."),
        (
            Turn(1, Play(Card.LIGHTNING, 0, 0)),
            '<bdi translate="no">Nima</bdi> burned down your barn.',
        ),
        (Turn(0, Play(Card.BEAUTY, 0, 0)), "You made your own pig pretty."),
        (
            Turn(1, Play(Card.DASH, 0, 0)),
            '<bdi translate="no">Nima</bdi> took the beauty off your pig.',
        ),
    ],
)
def test_an_attack_is_told_from_the_readers_side(turn, said):
    with translation.override("en"):
        assert wording.Narrator(["Sara", "Nima"], you=0).move(turn) == said
