import pytest
from playwright.sync_api import expect

from games.bots import Level
from tests.browser.sight import out_of_sight, screens
from tests.browser.test_accessibility import faults_on
from tests.climbing import beat_bot
from tests.finished import reviewed
from tests.matches import person


@pytest.mark.parametrize(("language", "size"), [("fa", 2), ("fa", 3), ("en", 6)])
def test_a_win_shows_its_badges(phone, language, size):
    sara = person("sara")
    wins = [beat_bot(sara, Level.EASY, size) for _ in range(2)]
    for match in wins:
        reviewed(match)
    page = phone(wins[-1].get_absolute_url(), sara, language=language)
    expect(page.locator("#new-badges")).to_be_visible()
    for screen in screens(page):
        shown = "#result .button, #outcome, #result .places li"
        assert out_of_sight(page, shown) == [], screen

    page.set_viewport_size({"width": 360, "height": 640})
    page.goto("/players/sara/")
    expect(page.locator("[data-badge=first-win]")).to_be_visible()
    expect(page.locator("#skill .graph")).to_be_visible()
    assert list(faults_on(page)) == []
