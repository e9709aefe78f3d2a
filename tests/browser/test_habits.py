from playwright.sync_api import expect

from games.rules import CLASSIC, PRETTY
from tests.browser.test_replay import serious_faults
from tests.finished import miss_wins, reviewed
from tests.matches import dealt, now_at, people


def test_a_habit_leads_to_the_hand_that_it_shows(phone):
    users = people(2)
    for ruleset in (CLASSIC, PRETTY):
        miss_wins(match := dealt(*users, ruleset=ruleset), 2)
        reviewed(now_at(match).match)
    page = phone("/progress/", users[0])
    expect(page.locator("#habits a")).to_have_count(4)
    assert serious_faults(page) == []

    first = page.locator("#habits a").first
    shown = first.locator(".card").evaluate_all("cards => cards.map(card => card.classList[1])")
    first.press("Enter")

    hand = page.locator("[data-card]")
    expect(hand).to_have_count(len(shown))
    assert hand.evaluate_all("cards => cards.map(card => card.dataset.card)") == shown
