import pytest

from games.tournaments import schedule
from games.tournaments.models import Placing, Tournament
from tests.games.tournaments.evenings import (
    joined,
    matches_of,
    played,
    points_of,
    scheduled,
    started,
)
from tests.matches import in_english, people, person

pytestmark = pytest.mark.django_db


def test_five_players_get_two_pretty_tables_and_either_win_counts_in_full():
    in_english(person()).post("/tournaments/new/", {"name": "Class 5B", "ruleset": "pretty"})
    tournament = started(joined(Tournament.objects.get(), *people(5)))
    tables = [(match.ruleset, match.size) for match in matches_of(tournament)]
    assert tables == [("pretty", 3), ("pretty", 2)]

    played(tournament)

    assert sum(points_of(tournament).values()) == 5
    assert [placing.muddy for placing in Placing.objects.filter(place=1)] == [3, 3]


@pytest.mark.parametrize("ruleset", ["classic", "pretty"])
def test_the_big_screen_loads_the_pretty_pigs_only_for_their_game(client, ruleset):
    screen = client.get(f"/t/{scheduled(ruleset=ruleset).code}/screen/").text
    assert ("/css/pretty." in screen) == (ruleset == "pretty")


def test_a_weekly_one_keeps_its_ruleset():
    schedule.repeat(scheduled(weekly=True, ruleset="pretty"))

    assert [one.ruleset for one in Tournament.objects.all()] == ["pretty", "pretty"]
