from playwright.sync_api import expect

from games.demo import visitors
from tests.browser.test_accessibility import faults_on
from tests.games.moderation.scenes import administrator


def test_an_administrator_follows_the_reminder_and_a_visitor_reads_the_result(phone):
    boss = phone("/admin/", administrator(), language="en")
    boss.tap("#operator-reminder a")
    boss.fill("[name=name]", "دبستان امید")
    boss.fill("[name=contact]", "021 5550 1234")
    boss.fill("[name=conduct_fa]", "سر کلاس بازی نکن.\nبه کوچک‌ترها یاد بده.")
    boss.get_by_role("button", name="Save the details").tap()
    expect(boss.locator(".note.success")).to_be_visible()
    assert list(faults_on(boss)) == []

    visitor = phone("/accounts/register/")
    visitor.locator("main a[href='/conduct/']").tap()
    expect(visitor.locator("#operator p")).to_have_text(
        ["دبستان امید", "راه تماس: 021 5550 1234", "سر کلاس بازی نکن.", "به کوچک‌ترها یاد بده."]
    )


def test_the_graphs_and_their_numbers_fit_a_phone_and_open_by_keyboard(phone):
    visitors.come_and_go()
    page = phone("/admin/figures/", administrator())

    page.locator("#matches summary").press("Enter")

    expect(page.locator("#matches tr:visible")).to_have_count(1 + 28)
    assert page.locator("#players path.yellow").bounding_box()["width"] > 200
    assert list(faults_on(page)) == []
