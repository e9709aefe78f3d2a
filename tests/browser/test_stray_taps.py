"""Taps by position, as a finger makes them. A locator's tap would wait for the shield to go."""

import pytest
from playwright.sync_api import expect

from games.matches import leaving, tables
from games.models import Match
from tests.browser.playing import action, table
from tests.matches import advance, dealt, now_at, people, person, waiting

# The shields' timers are held, so that a busy machine cannot make a quick tap late.
HOLD_SHIELDS = """() => {
  const remove = Element.prototype.remove;
  Element.prototype.remove = function () { if (!this.matches(".shield")) remove.call(this) };
}"""
SHIELDED = "([x, y]) => document.elementFromPoint(x, y).matches('.shield')"


def centre(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def settled(page):
    expect(page.locator(".shield")).to_have_count(0)
    page.evaluate(HOLD_SHIELDS)
    return page


def test_a_double_tap_on_a_bots_cross_does_not_remove_the_next_player(phone):
    host, sara = people(2)
    match = waiting(host, bots=1, size=4)
    tables.join(match_id=match.pk, user=sara)
    page = settled(phone(match.get_absolute_url(), host))
    spot = centre(action(page, "remove").first)
    page.touchscreen.tap(*spot)
    expect(action(page, "remove")).to_have_count(1)
    assert centre(action(page, "remove")) == pytest.approx(spot, abs=10)
    assert page.evaluate(SHIELDED, spot)


def test_a_control_that_an_update_moves_is_shielded_but_the_others_and_the_keyboard_work(phone):
    host, nima, sara = people(3)
    match = waiting(host, nima, sara, size=4)
    page = settled(phone(match.get_absolute_url(), host))
    spot = centre(action(page, "remove").first)
    tables.leave(match_id=match.pk, user=nima)
    expect(action(page, "remove")).to_have_count(1)
    assert page.evaluate(SHIELDED, spot)
    assert not page.evaluate(SHIELDED, centre(action(page, "youngest").first))
    action(page, "youngest").last.press("Enter")
    expect(action(page, "youngest").last).to_have_attribute("aria-pressed", "true")


def test_a_double_click_neither_cancels_an_exchange_nor_resigns(phone):
    sara = person()
    match = dealt(sara, bots=1)
    page = settled(phone(match.get_absolute_url(), sara))
    page.mouse.dblclick(*centre(action(page, "exchange")))
    expect(page.locator(".table.exchanging")).to_be_visible()
    page.mouse.dblclick(*centre(page.locator("[data-opens=menu-sheet]")))
    page.mouse.dblclick(*centre(page.locator("#resign summary")))
    expect(action(page, "resign")).to_be_visible()
    assert now_at(match).match.is_playing


def test_the_result_is_shielded_as_it_comes_over_the_hand_and_cards_never_are(phone):
    sara, nima = people(2)
    match = dealt(sara, nima)
    page = settled(phone(match.get_absolute_url(), sara))
    advance(match, 2)
    expect(table(page)).to_have_attribute("data-move", "2")
    assert page.locator(".shield").count() == 0
    leaving.resign(match_id=match.pk, user=nima)
    assert page.evaluate(SHIELDED, centre(action(page, "rematch")))


def test_the_shield_outlives_the_page_that_was_tapped(phone):
    page = phone("/", script=f"({HOLD_SHIELDS})(); Date.now = () => 0")
    spot = centre(action(page, "play-bot"))
    page.touchscreen.tap(*spot)
    page.wait_for_url("**/m/*/")
    assert page.evaluate(SHIELDED, spot)
    assert Match.objects.count() == 1


def test_a_button_takes_no_tap_until_the_scripts_have_come(phone):
    match = waiting(host := person())
    page, held = phone(None, host), []
    page.route("**/js/match.*", lambda route: held.append(route))
    with page.expect_request("**/js/match.*"):
        page.goto(match.get_absolute_url(), wait_until="commit")
    youngest = action(page, "youngest")
    expect(youngest).to_have_css("pointer-events", "none")
    expect(youngest).to_have_css("opacity", "0.45")

    held[0].continue_()
    youngest.tap()

    expect(youngest).to_have_attribute("aria-pressed", "true")
