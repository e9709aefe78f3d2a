import re
from datetime import timedelta

import pytest
from django.db import connection
from django.forms import model_to_dict
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts import services as accounts
from accounts import user_data
from accounts.models import Sanction
from games import ratings
from games.matches import endings, leaving, snapshots
from games.matches.reveal import reveal_games
from games.models import Match, Rating
from games.replays import candidates, picks
from games.replays.models import RECENT, Candidate
from games.rules import CLASSIC, PRETTY, Card, Play, Turn
from tests.matches import advance, dealt, in_english, people, person, play_out, quick
from tests.picks import candidate, live
from tests.servers import eventually

pytestmark = pytest.mark.django_db


def picked(user=None, **query):
    page = in_english(user).get("/replays/", query).text
    return dict(re.findall(r'data-pick="(\w+)" href="/m/(\w+)/replay/"', page))


def test_the_figures_of_a_known_race():
    def mud(seat, *pigs):
        return [Turn(seat, Play(Card.MUD, seat, pig)) for pig in pigs]

    history = [*mud(0, 0), *mud(1, 0, 1, 2, 3), *mud(0, 1, 2, 3, 4)]
    figures = candidates._measure(Match(size=2, ended_at=timezone.now()), history)

    assert (figures.margin, figures.lead_changes, figures.comeback) == (1, 2, 3)


@pytest.mark.parametrize("ruleset", [CLASSIC, PRETTY])
def test_a_match_is_measured_as_it_ends_and_the_same_if_it_was_missed(ruleset):
    match = play_out(live(*people(3), ruleset=ruleset))
    at_the_end = model_to_dict(Candidate.objects.get())
    *_, last = reveal_games(match)[0]
    assert at_the_end["margin"] == sorted(min(ruleset.to_go(row).values()) for row in last.pigs)[1]

    Candidate.objects.all().delete()  # As in a database from a release without picks.
    snapshots.forget_all()
    for _ in range(2):
        candidates.catch_up()
    assert model_to_dict(Candidate.objects.get()) == at_the_end


@pytest.mark.django_db(transaction=True)
def test_a_server_measures_the_missed_matches_as_it_starts(serve):
    play_out(live())
    Candidate.objects.all().delete()
    serve()
    eventually(Candidate.objects.exists)


def test_only_public_matches_that_people_played_to_a_win_are_measured():
    play_out(dealt(*people(2)))
    play_out(live(person(), bots=1))
    endings.end_by_moderator(match_id=live().pk)
    for size in (2, 3):
        advance(match := live(*(users := people(size))), 4)
        leaving.resign(match_id=match.pk, user=users[0])
        play_out(match)
    live()
    candidates.catch_up()

    assert not Candidate.objects.exists()
    assert picked() == {}


def test_each_reason_gets_its_best_match_and_no_match_comes_twice():
    candidate(margin=1, lead_changes=2, comeback=2)
    closest = candidate(margin=1, lead_changes=5, comeback=4)
    comeback = candidate(comeback=3)
    strong = people(2)
    Rating.objects.bulk_create(Rating(user=user, mu=35, points=1900, matches=20) for user in strong)
    strongest = candidate(*strong, rated=True)
    candidate(rated=True)

    assert picked() == {
        "closest": closest.code,
        "comeback": comeback.code,
        "strongest": strongest.code,
    }
    cards = in_english().get("/replays/").text.partition('id="filters"')[0]
    points = [ratings.points_of(user.pk) for user in strong]
    for words in (
        "The runner-up was 1 card from winning.",
        "The lead changed 5 times.",
        "The winner came from 3 cards behind.",
        f"Their average rating is {round(sum(points) / 2)}.",
        *(f"</span>{one}</span>" for one in points),
    ):
        assert words in cards
    assert "The winner:" not in cards


def test_a_reason_that_no_match_deserves_is_left_out():
    candidate(comeback=1)
    newer = candidate(comeback=1)
    assert picked() == {"closest": newer.code}


def test_the_picks_follow_the_rated_filter_and_give_way_to_a_search():
    friendly, rated = candidate(margin=1), candidate(rated=True)
    assert picked() == {"closest": friendly.code, "strongest": rated.code}
    assert picked(rated="on") == {"closest": rated.code}
    assert picked(size=2) == picked(person(), mine="on") == picked(before=rated.code) == {}


def test_a_match_that_is_annulled_later_drops_out():
    match = candidate(rated=True)
    assert picked()
    ratings.annul(match=match)
    assert picked() == {}


def test_a_block_hides_a_pick_from_both_people_until_it_is_lifted():
    sara, nima = people(2)
    hers, his = candidate(sara, person(), margin=1), candidate(nima, person(), comeback=2)
    accounts.set_blocked(user=sara, other=nima, blocked=True)

    assert picked(sara) == {"closest": hers.code}
    assert picked(nima) == {"closest": his.code}
    accounts.set_blocked(user=sara, other=nima, blocked=False)
    assert picked(sara) == picked() == {"closest": hers.code, "comeback": his.code}


@pytest.mark.parametrize("kind", [Sanction.Kind.BAN, Sanction.Kind.RENAME])
def test_a_banned_or_renamed_player_is_not_shown_off(kind):
    candidate(rude := person(), person())
    Sanction.objects.create(user=rude, kind=kind)
    assert picked() == {}
    rude.sanctions.update(lifted_at=timezone.now())
    assert picked()


def test_a_deleted_player_is_not_picked_and_is_listed_without_a_rating():
    candidate(gone := person(), person(), rated=True)
    user_data.delete_account(user=gone)
    assert picked() == {}
    assert in_english().get("/replays/").text.count('class="rating"') == 1


def test_an_old_match_is_not_picked_and_housekeeping_clears_its_figures(time_machine):
    play_out(quick(*people(2)))
    time_machine.move_to(timezone.now() + RECENT - timedelta(hours=1))
    user_data.clear_old_rows()
    assert picked()

    time_machine.shift(timedelta(hours=2))
    assert picked() == {}
    user_data.clear_old_rows()
    candidates.catch_up()
    assert not Candidate.objects.exists()


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL plans by its statistics.")
@pytest.mark.parametrize("only_rated", [False, True])
def test_sqlite_finds_each_pick_without_sorting(only_rated):
    with CaptureQueriesContext(connection) as queries:
        picks.choose(avoided={1}, only_rated=only_rated)
    assert len(queries) == len(picks.REASONS)
    with connection.cursor() as cursor:
        for query in queries:
            plan = str(cursor.execute(f"EXPLAIN QUERY PLAN {query['sql']}").fetchall())
            assert "_first" in plan
            assert "TEMP B-TREE" not in plan
