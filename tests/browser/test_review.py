import json
import re

import pytest
from playwright.sync_api import expect

from games.models import Match
from tests.browser.playing import action, make_move, table
from tests.browser.sight import out_of_sight
from tests.browser.test_replay import expect_move, serious_faults
from tests.finished import reviewed, with_a_missed_win
from tests.matches import dealt, people, play_out


def test_the_review_fills_in_by_itself_and_is_tied_to_the_replay(phone):
    users = people(2)
    match, missed, winning = with_a_missed_win(*users)
    page = phone(match.get_absolute_url(), users[winning.seat], language="en")
    page.locator(".afterwards a[href$='/review/']").tap()

    expect(page.locator("#graph polygon")).to_have_count(2, timeout=200_000)
    expect(page.locator("#scores li")).to_contain_text(["You ", users[1 - winning.seat].name])
    expect(page.locator("#play")).to_be_visible()

    page.locator("#graph").scroll_into_view_if_needed()
    graph = page.locator("#graph").bounding_box()
    page.touchscreen.tap(graph["x"] + graph["width"] * 10 / match.move_count, graph["y"] + 30)
    expect_move(page, 10)
    expect(page.locator("#cursor line")).to_have_attribute("x1", f"{10 / match.move_count:.2%}")
    page.tap("#numbers summary")
    row = page.locator("#numbers tbody tr").nth(10).locator("td").all_inner_texts()
    expect(page.locator("#legend b")).to_have_text(row)

    turning_point = page.locator("#turning-points a").first
    turning_point.tap()
    expect_move(page, re.search(r"Move (\d+)", turning_point.inner_text())[1])

    page.locator("#mistakes a", has_text=f"Move {missed} ").tap()
    expect_move(page, missed - 1)
    better = page.locator("[data-pig][data-better]")
    expect(better).to_have_attribute("data-pig", f"{winning.seat}-{winning.pig}")
    expect(better).to_be_in_viewport()
    expect(page.locator("[data-card][data-better]")).to_have_attribute("data-card", "mud")
    expect(page.locator(".advice")).to_contain_text("This is your last clean pig")
    assert serious_faults(page) == []


@pytest.mark.parametrize("language", ["fa", "en"])
def test_a_phone_shows_the_table_and_your_mistakes_at_once(phone, language):
    users = people(4)
    match, missed, winning = with_a_missed_win(*users)
    reviewed(match)
    page = phone(f"/m/{match.code}/review/", users[winning.seat], language=language)
    expect(page.locator("#play")).to_be_visible()
    essentials = ".says, .slips li:first-child a, .slips .button, .pig, .hand, #next"
    assert out_of_sight(page, essentials) == []
    before = table(page).bounding_box()

    page.tap(f".slips a[href^='?move={missed - 1}&']")

    expect(page.locator(".advice .reason")).to_be_visible()
    assert out_of_sight(page, ".says, .slips .button, .pig, .note-on-move, #next") == []
    assert table(page).bounding_box()["y"] == before["y"]


def test_trying_a_mistake_again_until_it_is_right(phone):
    users = people(2)
    match, missed, winning = with_a_missed_win(*users)
    reviewed(match)
    page = phone(f"/m/{match.code}/review/?move={missed - 1}", users[winning.seat], language="en")
    page.tap("#tutor [data-action=try-again]")
    page.wait_for_url(f"**/review/{missed}/")
    expect(page.locator("[data-better]")).to_have_count(0)

    action(page, "exchange").tap()
    action(page, "exchange-all").tap()
    expect(page.locator("#outcome")).to_have_text("There is a better move")
    expect(page.locator("[data-better]")).to_have_count(0)
    assert serious_faults(page) == []

    with page.expect_navigation():
        action(page, "try-again").tap()
    page.locator("[data-card=mud]").first.tap()
    page.tap(f"[data-pig='{winning.seat}-{winning.pig}']")
    expect(page.locator("#outcome")).to_have_text("That's it!")
    expect(page.locator("#verdict .reason")).to_contain_text("your last clean pig")
    assert out_of_sight(page, ".pig, #verdict .button") == []
    assert serious_faults(page) == []


def test_a_visitor_plays_on_from_a_replay_as_practice(phone):
    match = play_out(dealt(*people(2)))
    page = phone(f"/m/{match.code}/replay/", language="en")
    expect(page.locator("#play")).to_be_visible()
    page.tap("#last")
    expect(action(page, "play-on")).to_be_disabled()
    page.locator("#scrubber").fill("4")
    expect_move(page, 4)
    hand = page.locator("[data-card]").evaluate_all("all => all.map(card => card.dataset.card)")

    action(page, "play-on").tap()

    expect(action(page, "exchange")).to_be_visible()
    expect(table(page)).to_have_attribute("data-move", "4")
    for card in set(hand):
        expect(page.locator(f"[data-card={card}]")).to_have_count(hand.count(card))
    expect(page.get_by_text("Practice").filter(visible=True).first).to_be_visible()
    make_move(page)

    practice = play_out(Match.objects.get(origin="practice"))
    page.goto(f"/m/{practice.code}/replay/")
    expect(page.locator("#practice")).to_contain_text("It has no seal")
    with page.expect_download() as download:
        page.click("a[href$='record.json']")
    record = json.loads(download.value.path().read_text())
    assert (record["practice_from"], "seed" in record) == (4, False)
