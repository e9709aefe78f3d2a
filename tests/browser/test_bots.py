from playwright.sync_api import expect

from tests.browser.playing import action, table


def test_the_bot_beside_the_button_is_played_and_is_still_chosen_next_time(phone):
    page = phone("/")
    page.check("[name=level][value=expert]")
    action(page, "play-bot").tap()
    expect(table(page)).to_contain_text("ربات استاد")

    page.goto("/")
    page.tap("summary:has-text('تعداد بازیکن')")
    page.check("[name=size][value='4']")
    page.tap("#bots-of-size")

    expect(page.locator(".seat .face.expert")).to_have_count(3)
