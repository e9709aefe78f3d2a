import json

import pytest
from playwright.sync_api import expect

from games.matches import leaving
from tests.browser.axe import violations
from tests.browser.playing import table
from tests.matches import PASSWORD, dealt, person, quick, step


def test_someone_takes_their_data_and_deletes_their_account_in_mid_match(phone):
    sara, nima = person("سارا"), person("نیما")
    step(match := dealt(sara, nima))
    his = phone(match.get_absolute_url(), nima)
    expect(table(his)).to_contain_text("سارا")
    hers = phone("/", sara)

    hers.tap("#account-menu summary")
    hers.get_by_role("link", name="تنظیمات").tap()
    with hers.expect_download() as download:
        hers.tap("#download")
    assert json.loads(download.value.path().read_text())["name"] == "سارا"
    hers.tap("#delete")
    expect(hers.locator("#deletion")).to_contain_text("وسط یک بازی هستی")
    hers.fill("[name=password]", PASSWORD)
    hers.check("[name=sure]")
    hers.tap("#deletion [type=submit]")

    expect(hers.locator("main")).to_contain_text("حسابت حذف شد")
    expect(hers.locator("#account-menu")).to_have_count(0)
    expect(his.locator("#result")).to_contain_text("تو بردی!")
    expect(table(his)).to_contain_text("بازیکن حذف‌شده")
    his.goto(f"{match.get_absolute_url()}replay/?move=1")
    expect(table(his)).to_contain_text("بازیکن حذف‌شده")
    assert "سارا" not in his.content()


@pytest.mark.parametrize(("language", "scheme"), [("fa", "light"), ("en", "dark")])
def test_the_players_pages_fit_a_phone_with_the_widest_names_and_pass_axe(phone, language, scheme):
    winner, loser = person("W" * 20), person("ش" * 20)
    leaving.resign(match_id=quick(winner, loser).pk, user=loser)
    page = phone(None, loser, language=language, color_scheme=scheme)

    for path in ("/leaderboard/", f"/players/{winner.username}/", "/accounts/settings/"):
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path
        faults = violations(page)
        assert [fault["id"] for fault in faults if fault["impact"] != "minor"] == [], path
    for tab in page.locator(".tabs a").all():
        assert tab.bounding_box()["height"] == 44
        assert tab.evaluate("tab => tab.scrollWidth <= tab.clientWidth")
