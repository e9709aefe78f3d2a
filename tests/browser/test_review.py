import json
import re

import pytest
from playwright.sync_api import expect

from games.models import Match
from games.rules import Exchange
from tests.browser.playing import action, make_move, table
from tests.browser.sight import out_of_sight, screens
from tests.browser.test_replay import expect_move, serious_faults
from tests.finished import ended_after, reviewed, with_a_missed_win
from tests.matches import advance, dealt, people, play_out

LAPTOP = {"viewport": {"width": 1366, "height": 768}, "is_mobile": False, "has_touch": False}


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

    page.locator(f".told li:nth-child({missed}) .mark").tap()
    expect_move(page, missed - 1)
    better = page.locator("[data-pig][data-better]")
    expect(better).to_have_attribute("data-pig", f"{winning.seat}-{winning.pig}")
    expect(better).to_be_in_viewport()
    expect(page.locator("[data-card][data-better]")).to_have_attribute("data-card", "mud")
    explanations = page.locator("#stage, .side").get_by_text("This is your last clean pig")
    expect(explanations).to_have_count(1)
    assert serious_faults(page) == []

    page.tap("#analysis")
    expect(page).to_have_url(re.compile(f"/replay/.move={missed - 1}&"))
    expect(page.locator("[data-option], [data-better]")).to_have_count(0)


@pytest.mark.parametrize("language", ["fa", "en"])
def test_a_phone_leads_from_mistake_to_mistake_with_no_scrolling(phone, language):
    users = people(4)
    match, missed, winning = with_a_missed_win(*users)
    own = [one.number for one in reviewed(match).mistakes if one.seat == winning.seat]
    page = phone(f"/m/{match.code}/review/", users[winning.seat], language=language)
    expect(page.locator("#play")).to_be_visible()
    before = table(page).bounding_box()

    for number in own[own[0] == 1 : own.index(missed) + 1]:
        page.tap("#next-mistake")
        expect_move(page, number - 1)

    essentials = ".reason, #table .pig, .hand, #try-again, .made [data-option], #next"
    assert out_of_sight(page, essentials) == []
    assert table(page).bounding_box() == before


@pytest.mark.parametrize("how", ["tap", "hover", "focus"])
def test_pointing_at_an_option_shows_it_on_the_table(phone, how):
    users = people(2)
    match = play_out(dealt(*users))
    decision = max(reviewed(match).decisions[2::2], key=lambda one: len(one.options))
    screen = {} if how == "tap" else LAPTOP
    page = phone(f"/m/{match.code}/review/?move={decision.number - 2}", users[1], **screen)
    page.wait_for_load_state()
    page.keyboard.press("ArrowRight")
    expect_move(page, decision.number - 1)

    options = page.locator("[data-option]")
    expect(options).to_have_count(len(decision.options))
    for option, (move, _) in zip(options.all(), decision.options, strict=True):
        getattr(option, how)()
        cards = page.eval_on_selector_all(".hand .pointed", "all => all.map(c => c.dataset.card)")
        assert cards == list(move.cards)
        if how == "tap":
            expect(page.locator(".reason:visible")).to_have_text(
                option.locator(".words").text_content()
            )
        pigs = page.eval_on_selector_all(".pen .pointed", "all => all.map(p => p.dataset.pig)")
        if isinstance(move, Exchange) or move.target:
            assert pigs == ([] if isinstance(move, Exchange) else [f"{move.seat}-{move.pig}"])

    page.keyboard.press("ArrowRight")
    expect_move(page, decision.number)
    expect(page.locator("#table .pointed")).to_have_count(0)


def test_highlights_play_the_turning_points_and_the_end_in_about_20_seconds(phone):
    match = play_out(dealt(*people(3), seed=3))
    points = [point.number for point in reviewed(match).turning_points]
    page = phone(None, language="en")
    page.clock.install()
    page.clock.pause_at("2100-01-01")
    page.goto(f"/m/{match.code}/replay/")
    action(page, "highlights").tap()
    expect(page.locator("#play")).to_have_attribute("aria-pressed", "true")

    positions = action(page, "highlights").get_attribute("data-positions").split()
    for move in positions:
        expect_move(page, move)
        if int(move) in points:
            expect(page.locator(".reason")).to_contain_text("turned the game")
        page.clock.run_for(1600)

    assert {*points, match.move_count} < set(map(int, positions))
    assert 15 < 1.6 * len(positions) < 25
    assert len(positions) < match.move_count / 2
    expect(page.locator("#play")).to_have_attribute("aria-pressed", "false")
    expect(table(page)).to_have_attribute("data-state", "finished")


@pytest.mark.parametrize("size", [2, 6])
def test_the_pigs_are_as_large_as_at_a_live_table(phone, size):
    users = people(size)
    reviewed(match := ended_after(4, *users))
    advance(live := dealt(*users), 4)
    page, widths = phone(None, users[0]), {}
    boards = [f"/m/{match.code}/{name}/?move=3" for name in ("replay", "review")]
    for url in (live.get_absolute_url(), *boards):
        page.goto(url)
        for screen in screens(page, [(360, 640), (640, 360), (1366, 768)]):
            width = page.locator("#table .pig").last.bounding_box()["width"]
            assert width >= 0.95 * widths.setdefault(screen, width), (url, screen)


def test_trying_a_mistake_again_until_it_is_right(phone):
    users = people(2)
    match, missed, winning = with_a_missed_win(*users)
    reviewed(match)
    page = phone(f"/m/{match.code}/review/?move={missed - 1}", users[winning.seat], language="en")
    action(page, "try-again").tap()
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
