"""The app on an iPhone's home screen. Chromium gets Safari's flag and a mock share sheet."""

import json

from playwright.sync_api import expect

from tests.matches import person

HOME_SCREEN = """
  navigator.standalone = true;
  navigator.share = async ({ files: [file] }) => {
    if (window.tapIsOld) throw new DOMException("Too long after the tap", "NotAllowedError");
    window.shared = { name: file.name, text: await file.text() };
  };
"""


def shared_by(page, control):
    page.evaluate("window.shared = null")
    page.locator(control).press("Enter")
    return page.wait_for_function("() => window.shared").json_value()


def test_only_a_visitor_in_the_app_is_told_that_it_signs_in_separately(phone):
    note = "[data-home-screen]"
    expect(phone("/", script=HOME_SCREEN).locator(note)).to_be_visible()
    expect(phone("/").locator(note)).to_be_hidden()
    expect(phone("/", person(), script=HOME_SCREEN).locator(note)).to_have_count(0)


def test_a_download_goes_to_the_share_sheet_and_leaves_the_page_in_place(phone):
    page = phone("/accounts/settings/", person("Sara"), script=HOME_SCREEN, language="en")
    page.wait_for_load_state("networkidle")
    requests = []
    page.on("request", lambda request: requests.append(request))

    page.evaluate("window.tapIsOld = true")
    page.locator("#download").press("Enter")
    expect(page.locator("#toast")).to_contain_text("Tap again")
    page.evaluate("window.tapIsOld = false")
    data = shared_by(page, "#download")
    records = shared_by(page, "a[download]")

    assert (data["name"], json.loads(data["text"])["name"]) == ("khouki-account.json", "Sara")
    assert records["name"].endswith(".jsonl")
    assert sum(request.url.endswith("/download/") for request in requests) == 1
    assert not any(request.is_navigation_request() for request in requests)
