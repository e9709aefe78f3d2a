from playwright.sync_api import expect

from games.models import Match
from tests.browser.playing import action, table
from tests.matches import dealt, now_at, person, step
from tests.servers import eventually


def test_the_bot_beside_the_button_is_played_and_is_still_chosen_next_time(phone):
    page = phone("/")
    page.check("[name=level][value=expert]")
    action(page, "play-bot").tap()
    expect(table(page)).to_contain_text("ربات استاد")

    page.goto("/")
    page.tap("#other-tables summary")
    page.check("[name=size][value='4']")
    page.tap("#bots-of-size")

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
