from playwright.sync_api import expect

from games.replays.opening import LARGEST_FILE
from tests.browser.playing import table
from tests.browser.test_replay import serious_faults
from tests.matches import dealt, people, play_out
from tests.servers import eventually


def choose(page, content):
    file = {"name": "match.json", "mimeType": "application/json", "buffer": content}
    page.set_input_files("[type=file]", file)


def test_a_downloaded_record_is_opened_and_watched(phone):
    match = play_out(dealt(*people(2), bots=1))
    page = phone("/replays/", rough=True)
    record = page.request.get(f"/m/{match.code}/record.json").body()
    page.click("[href='/replays/open/']")

    choose(page, b" " * (LARGEST_FILE + 1))
    expect(page.get_by_role("alert")).to_contain_text("۵۱۲ کیلوبایت")
    choose(page, record[:-50])
    page.click("#open-record [type=submit]")
    expect(page.get_by_role("alert")).to_contain_text("ناقص")
    assert serious_faults(page) == []

    choose(page, record)
    page.click("#open-record [type=submit]")
    expect(table(page)).to_have_attribute("data-move", "0")
    expect(page.locator("#play")).to_be_visible()  # The script has loaded.
    page.keyboard.press("ArrowRight")
    expect(table(page)).to_have_attribute("data-move", "1")
    page.tap("#last")
    expect(table(page)).to_have_attribute("data-move", str(match.move_count))
    page.tap("[data-seat='2'] header")
    expect(table(page)).to_have_attribute("data-me", "2")
    assert serious_faults(page) == []

    page.reload()
    expect(page.locator("[type=file]")).to_be_visible()


def test_a_file_chosen_before_the_script_has_sat_down_is_checked_too(phone):
    page, held = phone(None), []
    page.route("**/choosing.*js", lambda route: held.append(route))
    page.goto("/replays/open/", wait_until="commit")
    eventually(lambda: page.title() and held)
    choose(page, b" " * (LARGEST_FILE + 1))
    held.pop().continue_()
    expect(page.get_by_role("alert")).to_contain_text("۵۱۲ کیلوبایت")
