import re
from collections import Counter

import pytest
from django.urls import reverse

from games.bots.expert import chances_by_move
from games.bots.review import Cause, Decision, Option, Review, SeatScore, TurningPoint, Verdict
from games.bots.review.options import pack
from games.matches import endings
from games.matches.reveal import reveal
from games.models import StoredReview
from games.replays import timeline
from games.review import findings, queue, worker
from games.review.commentary import Commentary
from games.rules import CLASSIC, PRETTY, Card, Exchange, move_from_json, view
from tests.finished import ended_after, reviewed, with_a_missed_win
from tests.matches import dealt, in_english, people, play_out, run_out, step

pytestmark = pytest.mark.django_db


def get(match, name, user=None, **query):
    return in_english(user).get(reverse(name, args=[match.code]), query)


def options_in(html):
    return re.findall(r"<button[^>]* data-option .*?</button>", html)


def outcome(move, seen):
    """What a move does, whichever of several like pigs it is played on."""
    pigs = tuple(tuple(sorted(row)) for row in seen.pigs_after(move))
    return isinstance(move, Exchange), move.cards, pigs


@pytest.mark.parametrize(("ruleset", "size"), [(CLASSIC, 2), (CLASSIC, 6), (PRETTY, 3)])
def test_every_position_has_the_experts_chances_for_that_seats_view(ruleset, size):
    match = dealt(*people(size), ruleset=ruleset, clock=30)
    run_out(match)  # A move by the clock is not judged, but has options too.
    reviewed(match := play_out(match))
    decisions = get(match, "review_file").json()["decisions"]
    shown = get(match, "review_positions").json()

    assert len(decisions) == match.move_count
    for game, decision in zip(reveal(match).games(), decisions, strict=False):
        seen = view(game, game.turn)
        expert = chances_by_move(seen)
        options = [(move_from_json(one["move"]), one["chance"]) for one in decision["options"]]
        assert options == [(move, pytest.approx(expert[move], abs=1e-4)) for move, _ in options]
        outcomes = Counter(outcome(move, seen) for move, _ in options)
        assert outcomes == Counter({outcome(move, seen) for move in seen.legal})
        rest = [chance for _, chance in options[1:]]
        assert rest == sorted(rest, reverse=True)
        assert decision["better"] in (None, decision["options"][0]["move"])

        if html := shown.get(str(len(game.history))):
            rows = options_in(html)
            assert sum("played" in row for row in rows) == 1
            for row, (_, chance) in zip(rows, options, strict=True):
                assert "<b>Wins</b>" in row or f"<b>{round(chance * 100)}%</b>" in row
            assert "Wins" in rows[0] or options[0][1] == max(chance for _, chance in options)


def test_the_unseen_cards_are_those_of_the_seat_on_turn():
    reviewed(match := ended_after(9, *people(3), ruleset=PRETTY))
    game = list(reveal(match).games())[7]
    others = [card for seat, hand in enumerate(game.hands) if seat != game.turn for card in hand]
    hidden = Counter([*others, *game.draw_pile])

    html = get(match, "review_positions", seat=(game.turn + 1) % 3).json()["7"]

    counts = re.findall(r'card (\w+)"[^>]*></i><b>(\d+)</b>', html.partition('id="unseen"')[2])
    assert counts == [(card, str(hidden[card])) for card in PRETTY.cards]


def test_the_options_are_the_only_percentages_outside_the_graphs_table():
    match, missed, _ = with_a_missed_win(*people(2))
    assert reviewed(match).turning_points
    page = get(match, "review", move=missed - 1).text
    page = re.sub(r"<table>.*</table>|<button[^>]* data-option .*?</button>", "", page, flags=re.S)
    assert not re.findall(r"\d+%|games? in 100", re.sub(r"<[^>]*>", "", page))


def test_a_sound_move_that_trails_the_best_option_says_why_it_is_no_mistake():
    match = dealt(*people(2))
    step(match, made := Exchange((Card.MUD,)))
    endings.end_by_moderator(match_id=match.pk)

    def is_explained(chance):
        options = (Option(Exchange((Card.ROD,)), 0.6), Option(made, chance))
        decisions = (Decision(1, 0, made, Verdict.SOUND, packed_options=pack(options)),)
        review = Review(((0.5, 0.5),) * 2, decisions, (), (SeatScore(None, 0),) * 2)
        StoredReview.objects.all().delete()
        StoredReview.objects.create(match=match, state="done", result=review.to_json())
        return "a closer look" in get(match, "review").text

    assert (is_explained(0.5), is_explained(0.58)) == (True, False)


@pytest.mark.parametrize("version", [{"version": 2}, {}])
def test_a_review_stored_without_options_gains_them_when_it_is_opened(version):
    match = ended_after(6, *people(2))
    fresh = reviewed(match)
    old = {key: value for key, value in fresh.to_json().items() if key != "version"} | version
    for decision in old["decisions"]:
        del decision["options"]
    StoredReview.objects.update(result=old)
    assert not queue.result_of(match).decisions[0].options  # Now it is in this process's cache.

    assert re.findall('data-review|id="graph"', get(match, "review").text) == [
        "data-review",
        'id="graph"',
    ]
    assert get(match, "review_positions").status_code == 200  # The old result, meanwhile.
    worker.work_through_queue()

    assert len(options_in(get(match, "review").text)) == len(fresh.decisions[0].options) > 0
    assert StoredReview.objects.get().state == "done"


def test_a_replay_starts_no_review_and_shows_no_analysis():
    match, *_ = with_a_missed_win(*people(2))
    page = get(match, "replay").text
    assert not StoredReview.objects.exists()
    assert not re.search('data-option|id="graph"|Mistake', page)


def test_the_list_of_moves_marks_mistakes_and_turning_points():
    match, *_ = with_a_missed_win(*people(2))
    review = reviewed(match)
    lines = re.search(r'<ol class="told">(.*?)</ol>', get(match, "review").text, re.S)[1]

    def numbers_with(mark):
        return [number for number, line in enumerate(lines.splitlines(), 1) if mark in line]

    assert numbers_with('class="mark') == [one.number for one in review.mistakes] != []
    assert numbers_with("Turning point") == [one.number for one in review.turning_points] != []


@pytest.mark.parametrize(
    ("points", "expected"),
    [
        ((), list(range(9, 21))),
        ((1, 9, 19), [0, 1, 5, 6, 7, 8, 9, 16, 17, 18, 19, 20]),
        ((5, 12, 20), [2, 3, 4, 5, 9, 10, 11, 12, 17, 18, 19, 20]),
    ],
)
def test_highlights_lead_up_to_each_turning_point_and_the_end(points, expected):
    replay = timeline.load(ended_after(20, *people(6), seed=6))
    turning = tuple(TurningPoint(number, 0, 0.2, Cause.MOVE) for number in points)
    assert findings.highlights(Commentary(replay, Review((), (), turning, ()))) == expected
