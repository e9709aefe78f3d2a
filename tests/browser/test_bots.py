from playwright.sync_api import expect

from games.models import Match
from tests.browser.playing import action, table
from tests.matches import dealt, now_at, person, step
from tests.servers import eventually


def test_a_bot_is_chosen_one_step_in_and_is_still_chosen_next_time(phone):
    page = phone("/")
    page.tap("#options")
    page.check("[name=level][value=expert]")
    action(page, "play-bot").tap()
    expect(table(page)).to_contain_text("ربات استاد")

    page.goto("/")
    expect(action(page, "play-bot")).to_contain_text("حرفه‌ای")
    page.tap("#options")
    page.check("#bot-options [name=size][value='4']")
    action(page, "play-bot").tap()

    expect(page.locator(".seat .face.expert")).to_have_count(3)


def test_bots_are_sped_up_beside_the_hand_and_slowed_down_in_the_menu(phone, settings):
    settings.BOT_PAUSE = 3600  # So that it is still a bot's turn when the page opens.
    match = dealt(sara := person(), bots=2)
    step(match)
    page = phone(match.get_absolute_url(), sara)

    page.tap("#faster")
    expect(page.locator("#faster")).to_have_count(0)
    assert Match.objects.get().fast_bots
    page.tap("[data-opens=menu-sheet]")
    page.tap("#pace[aria-pressed=true]")

    eventually(lambda: now_at(match).match.fast_bots is False)
