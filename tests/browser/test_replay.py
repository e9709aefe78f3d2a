import json
import re

import pytest
from playwright.sync_api import expect

from games.models import Match
from games.replays.positions import BATCH
from tests.browser.axe import violations
from tests.browser.finger import drag_by_finger
from tests.browser.playing import table
from tests.browser.test_stray_taps import centre
from tests.finished import ended_after
from tests.matches import dealt, people, person, play_out

NAMES = {
    "fa": ("اول بازی", "حرکت قبل", "پخش", "حرکت بعد", "آخر بازی", "سرعت", "نمایش کارت‌های همه"),
    "en": (
        *("To the deal", "Previous move", "Play the replay", "Next move", "To the end"),
        *("Speed", "Open all hands"),
    ),
}


def expect_move(page, move):
    expect(table(page)).to_have_attribute("data-move", str(move))
    expect(page).to_have_url(re.compile(f"move={move}&"))


def swipe(page, start, end):
    drag_by_finger(page, (start, 300), (end, 300))


def serious_faults(page):
    faults = violations(page)
    return [
        (fault["id"], fault["nodes"][0]["html"])
        for fault in faults
        if fault["impact"] in ("serious", "critical")
    ]


@pytest.mark.parametrize("language", ["fa", "en"])
def test_every_control_of_the_replay(phone, language):
    users = people(3)
    match = play_out(dealt(*users, seed=3))
    end = match.move_count
    page = phone(match.get_absolute_url(), users[0], language=language)
    page.tap("[data-opens=menu-sheet]")
    page.tap("#to-replay")
    first, previous, play, following, last, speed, open_hands = (
        page.get_by_label(name, exact=True) for name in NAMES[language]
    )
    expect(play).to_be_visible()

    for control, move in ((following, 1), (last, end), (previous, end - 1), (first, 0)):
        control.tap()
        expect_move(page, move)
    for key, move in (("End", end), ("ArrowLeft", end - 1), ("Home", 0), ("ArrowRight", 1)):
        page.keyboard.press(key)
        expect_move(page, move)
    swipe(page, 260, 100)
    expect_move(page, 2)
    swipe(page, 100, 260)
    expect_move(page, 1)
    page.locator("#scrubber").fill("12")
    expect_move(page, 12)
    expect(page.locator("#counter")).to_have_text({"fa": "۱۲", "en": "12"}[language])
    page.locator(".told a").nth(8).click()
    expect_move(page, 9)
    expect(page.locator(".told a").nth(8)).to_have_attribute("aria-current", "step")
    expect(table(page)).to_be_in_viewport(ratio=1)

    open_hands.check()
    expect(page.locator(".open-hand")).to_have_count(2)
    page.locator("[data-seat='2'] header").click()
    expect(table(page)).to_have_attribute("data-me", "2")
    page.locator("[name=seat][value='1']").check()
    expect(table(page)).to_have_attribute("data-me", "1")
    assert page.url.endswith("?move=9&seat=1&hands=open")
    expect(page.locator("#link")).to_have_text(page.url)
    assert serious_faults(page) == []

    page.clock.install()
    page.clock.pause_at("2100-01-01")
    play.click()
    page.clock.run_for(1700)
    expect_move(page, 11)
    page.keyboard.press("Space")
    page.clock.run_for(5000)
    expect_move(page, 11)
    speed.select_option("4")
    first.click()
    page.keyboard.press("Space")
    page.clock.run_for(1700)
    expect_move(page, 5)
    page.locator("#scrubber").fill(str(end - 1))
    expect_move(page, end - 1)
    play.click()
    expect(table(page)).to_have_attribute("data-state", "finished")
    expect(play).to_have_attribute("aria-pressed", "false")

    with page.expect_download() as download:
        page.locator("a[href$='record.json']").click()
    assert len(json.loads(download.value.path().read_text())["moves"]) == end


def test_the_first_tap_after_a_swipe_counts_and_the_table_still_scrolls(phone):
    match = ended_after(5, *people(2))
    page = phone(f"/m/{match.code}/replay/?move=0")
    last = centre(page.locator("#last"))
    swipe(page, 260, 100)
    page.touchscreen.tap(*last)
    expect_move(page, 5)

    drag_by_finger(page, (180, 400), (150, 150))
    page.wait_for_function("() => scrollY > 100")
    expect_move(page, 5)


def test_the_next_positions_are_already_there_and_a_lost_one_is_fetched_again(phone):
    match = ended_after(BATCH + 2, *people(6), seed=6)
    page = phone(f"/m/{match.code}/replay/?move={BATCH - 1}&hands=open", rough=True)
    page.wait_for_load_state("networkidle")
    page.context.set_offline(True)

    for control, move in (("#next", BATCH), ("#first", 0), ("#last", BATCH + 2)):
        page.tap(control)
        expect_move(page, move)
        # Six seats with open hands, and the controls, all fit a small phone.
        assert page.locator("#stage").bounding_box() == {
            "x": 0,
            "y": 44,
            "width": 360,
            "height": 596,
        }
    page.tap("#open-hands")
    expect(page.locator("#toast")).to_be_visible()
    expect(page.locator("#open-hands")).to_be_checked()

    page.context.set_offline(False)
    page.tap("#open-hands")
    expect(page.locator(".open-hand")).to_have_count(0)


def test_a_step_forward_animates_and_a_jump_does_not(phone):
    match = ended_after(6, *people(2))
    page = phone(f"/m/{match.code}/replay/", reduced_motion="no-preference")
    page.wait_for_load_state("networkidle")
    flying = "id => (document.getElementById(id).click(), document.querySelector('.effects .card'))"

    assert page.evaluate(flying, "next")
    assert not page.evaluate(flying, "last")
    expect_move(page, 6)


def test_moves_and_viewpoints_work_without_javascript(phone):
    match = ended_after(6, *people(2))
    page = phone(f"/m/{match.code}/replay/?move=3", java_script_enabled=False)
    page.tap("#next")
    expect_move(page, 4)
    page.check("#open-hands")
    page.check("[name=seat][value='1']")
    page.locator(".side noscript button").click()

    expect_move(page, 4)
    expect(table(page)).to_have_attribute("data-me", "1")
    expect(page.locator(".open-hand")).to_have_count(1)


def test_finding_downloading_and_checking_ones_own_matches(phone):
    me = person()
    ended_after(2, me, person())
    match = play_out(dealt(me, *people(2), seed=3))
    page = phone("/replays/?mine=on", me)

    with page.expect_download() as download:
        page.locator("main a[href$='.jsonl']").tap()
    lines = download.value.path().read_text().splitlines()
    assert [len(json.loads(line)["moves"]) for line in lines] == [2, match.move_count]

    page.tap("#filters summary")
    page.select_option("[name=size]", "3")
    page.tap("#filters [type=submit]")
    expect(page.locator(".finished a")).to_have_count(1)
    assert serious_faults(page) == []
    page.tap(".finished a")
    page.locator("a[href$='/fair/']").click()
    expect(page.locator("#agrees")).to_be_visible()
    assert page.locator("[data-pile]").count() > 1
    assert serious_faults(page) == []

    Match.objects.filter(pk=match.pk).update(seed_hash="0" * 64)
    page.reload()
    expect(page.locator("#disagrees")).to_be_visible()
