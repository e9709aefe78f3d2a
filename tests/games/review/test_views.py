import re

import pytest
from django.urls import reverse

from games.bots.review import Decision, Review, SeatScore, Verdict
from games.matches import endings
from games.models import StoredReview
from games.review import graph, wording
from games.rules import Card, Exchange, Pig, Play
from tests.finished import ended_after, reviewed, with_a_missed_win
from tests.matches import dealt, now_at, people, person, step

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
    for name in ("review", "review_positions"):
        assert client.get(url(match, name)).status_code == 403
    assert not StoredReview.objects.exists()


def test_the_page_answers_at_once_shows_progress_and_then_fills_in(english):
    first, second = ended_after(0, *people(2)), ended_after(0, *people(2))
    assert "going through the match" in english.get(url(first)).text
    assert "in the queue: 1" in english.get(url(second)).text
    assert english.get(url(second, "review_positions")).status_code == 404

    reviewed(first)
    assert "going through the match" in english.get(url(second), headers=BY_HTMX).text
    reviewed(second)
    assert english.get(url(second), headers=BY_HTMX)["HX-Refresh"] == "true"
    assert "made too few moves to tell" in english.get(url(second)).text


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
    assert re.search(r"better to roll the marked pig \(clean, in [a-z ]+\) in the mud", table)
    assert "another move had a better chance" in table  # With all hands open, it still had 100%.


def test_a_better_exchange_marks_each_card_once_and_only_in_its_own_hand(english):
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

    assert (marked(0), marked(1)) == (list(hand[1:]), [])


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


def test_every_better_move_and_every_score_has_persian_words():
    names = ["سارا", "نیما"]
    moves = [Exchange((Card.ROD,)), *(Play(c) if c == "rain" else Play(c, 1, 2) for c in Card)]
    scores = [
        SeatScore(skill, luck)
        for skill in (None, 10, 65, 80, 95)
        for luck in (-0.5, -0.1, 0, 0.1, 0.5)
    ]
    said = [wording.better_move(move, names, ((Pig(),) * 3,) * 2) for move in moves]
    said += [wording.how_they_did(names[0], score) for score in scores]

    assert len(set(said)) == len(moves) + len(scores)
    assert not re.search("[a-z0-9{}]", re.sub("</?bdi>", "", "".join(said)))
