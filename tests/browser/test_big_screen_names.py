import pytest

from accounts.services import create_guest
from tests.browser.sight import out_of_sight, screens
from tests.browser.table_pages import NAMES
from tests.games.tournaments.evenings import opened, played, started

PROJECTORS = [(1024, 768), (1920, 1080)]
SMALLEST_NAME = "all => Math.min(...all.map((one) => parseFloat(getComputedStyle(one).fontSize)))"


def evening(players, language, **terms):
    guests = [create_guest(name=f"{NAMES[language][1]}{number:02}") for number in range(players)]
    return opened(*guests, manual=True, **terms)


@pytest.fixture
def tournaments(transactional_db):
    """The fullest form of each stage."""
    return [
        evening(12, "en"),
        evening(24, "fa"),
        started(evening(6, "fa", size=6)),
        started(evening(18, "en", size=2)),
        started(evening(24, "fa", size=6)),
        played(started(evening(24, "en", size=6, rounds=2))),
        played(started(evening(12, "fa", size=3, rounds=1))),
    ]


@pytest.fixture
def server(tournaments, serve):
    """Starts after the rounds have been played, so that it does not join in."""
    return serve()


def test_the_big_screen_shows_every_name_whole(phone, tournaments):
    page = phone(None, is_mobile=False)
    for tournament in tournaments:
        page.goto(f"{tournament.get_absolute_url()}screen/")
        for screen in screens(page, PROJECTORS):
            assert out_of_sight(page, "#stage :is(bdi, .pig)") == [], (tournament.stage, screen)
        assert page.eval_on_selector_all(".who", SMALLEST_NAME) >= 20, tournament.stage
