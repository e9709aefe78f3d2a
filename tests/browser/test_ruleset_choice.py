from playwright.sync_api import expect

from tests.browser.axe import violations
from tests.browser.playing import action, table
from tests.matches import people, waiting

PRETTY = "label:has([name=ruleset][value=pretty])"


def test_choosing_the_pretty_pigs_turns_off_the_large_tables(phone):
    page = phone("/play/options/")
    page.tap("#bot-options label:has([name=size][value='6'])")
    page.tap(PRETTY)
    expect(page.locator("#bot-options [name=size][value='5']")).to_be_disabled()
    assert violations(page) == []

    action(page, "play-bot").tap()

    expect(table(page)).to_have_attribute("data-ruleset", "pretty")
    expect(table(page)).to_have_attribute("data-size", "4")


def test_the_host_changes_the_game_and_every_page_gets_its_art(phone):
    host, other = people(2)
    link = waiting(host, other, size=3).get_absolute_url()
    pages = [phone(link, host), phone(link, other)]

    pages[0].tap("#change-rules summary")
    pages[0].tap(PRETTY)

    for page in pages:
        expect(page.locator("link[href*='css/pretty']")).to_have_count(1)
    action(pages[0], "start").tap()
    action(pages[0], "confirm").tap()
    expect(table(pages[1])).to_have_attribute("data-state", "playing")
