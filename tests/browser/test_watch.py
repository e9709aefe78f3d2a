import pytest
from playwright.sync_api import expect

from games.watch.programme import STALLS_AFTER
from tests.browser.playing import action, table
from tests.browser.test_replay import serious_faults
from tests.matches import play_out, step
from tests.picks import candidate, live


def expect_live(page, match):
    expect(page.locator("#live")).to_have_attribute("data-match-url", match.get_absolute_url())
    page.wait_for_load_state()


@pytest.mark.parametrize("script", [None, "delete window.WebSocket"])
def test_it_moves_on_when_a_match_ends_and_back_leaves(phone, script):
    first = live()
    page = phone("/replays/", script=script, rough=True)
    page.locator("main a[href='/watch/']").tap()
    expect_live(page, first)

    second = live()
    play_out(first)
    expect(table(page)).to_have_attribute("data-state", "finished")
    expect_live(page, second)

    third = live()
    action(page, "watch-next").press("Enter")
    expect_live(page, third)
    page.go_back()
    expect(page).to_have_url("/replays/")


def test_it_leaves_a_stalled_match_but_not_while_a_dialog_is_open(phone):
    first, page = live(), phone(None)
    page.clock.install()
    page.goto("/watch/")
    expect_live(page, first)
    assert serious_faults(page) == []
    second = live()

    page.locator("[data-opens=menu-sheet]").tap()
    step(first)
    expect(table(page)).to_have_attribute("data-move", "1")
    page.clock.fast_forward(STALLS_AFTER.seconds * 1000)
    page.keyboard.press("Escape")
    expect_live(page, first)
    expect_live(page, second)


def test_a_pick_plays_by_itself_and_gives_way_to_a_live_match(phone):
    candidate()
    page = phone("/watch/", language="en")
    expect(page.locator("h1")).to_contain_text("No match is live now")
    expect(table(page)).not_to_have_attribute("data-move", "0")
    assert serious_faults(page) == []

    match = live()
    page.keyboard.press("End")
    expect_live(page, match)


def test_a_pick_leads_to_its_replay(phone):
    match = candidate(rated=True)
    page = phone("/replays/")
    assert serious_faults(page) == []
    page.locator("#only-rated").tap()
    expect(page).to_have_url("/replays/?rated=on")
    page.locator("[data-pick]").press("Enter")
    expect(page.locator("#stage")).to_have_attribute(
        "data-positions", f"/m/{match.code}/replay/positions/"
    )
