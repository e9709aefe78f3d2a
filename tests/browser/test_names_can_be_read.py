"""Names stay whole on the big screen, and readable whatever the browser does to a page."""

import os

import pytest

from accounts.services import create_guest
from games.tournaments import organising
from tests.browser.sight import out_of_sight, screens
from tests.browser.table_pages import NAMES
from tests.games.tournaments.evenings import opened, organise, played, started

PROJECTORS = [(1024, 768), (1920, 1080)]


@pytest.mark.parametrize(
    ("language", "players", "size"), [("fa", 3, 3), ("en", 18, 2), ("fa", 24, 6), ("en", 36, 4)]
)
def test_the_big_screen_shows_every_name_whole(phone, language, players, size):
    guests = [create_guest(name=f"{NAMES[language][1]}{number:02}") for number in range(players)]
    tournament = opened(*guests, size=size, rounds=2, manual=True)
    page = phone(None, language=language, is_mobile=False)

    def look():
        page.goto(f"{tournament.get_absolute_url()}screen/")
        for screen in screens(page, PROJECTORS):
            found = out_of_sight(page, "#stage :is(bdi, .pig)")
            if os.environ.get("SHOTS") and screen == "1920x1080": page.screenshot(path=f"/tmp/layout-shots/big-{players}-{tournament.stage}.png")  # TEMP
            assert found == [], (tournament.stage, screen)

    look()
    tournament = started(tournament)
    look()
    tournament = organise(organising.call_time, tournament, number=1)
    look()
    tournament = organise(organising.finish, tournament)
    look()
