from playwright.sync_api import expect

from games.models import Match
from games.rules import Card
from tests.browser.playing import action, table
from tests.browser.sight import out_of_sight, screens
from tests.browser.test_table import BOXES, FROZEN_EFFECTS, holding
from tests.games.table.stories import mud
from tests.games.table.test_remarks import until_a_remark
from tests.matches import dealt, now_at, people, person, step, waiting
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


def test_a_remark_moves_and_covers_nothing_and_is_turned_off_in_the_menu(phone, settings):
    settings.BOT_PAUSE = 3600
    match = dealt(sara := person(), bots=2, seed=2)
    page = phone(match.get_absolute_url(), sara)
    assert out_of_sight(page, ".pig") == []
    before = page.eval_on_selector_all(".pig", BOXES)

    moves = until_a_remark(match).move_count
    expect(table(page)).to_have_attribute("data-move", str(moves))
    expect(remark := page.locator("#remark q")).to_be_visible()
    assert [pig["width"] for pig in page.eval_on_selector_all(".pig", BOXES)] == [
        pig["width"] for pig in before
    ]
    expect(page.locator("#announcer")).not_to_contain_text(remark.inner_text())
    for screen in screens(page):
        assert out_of_sight(page, "#remark q, #table :is(.pig, .card, bdi)") == [], screen

    page.tap("[data-opens=menu-sheet]")
    page.tap("#bot-remarks[aria-pressed=true]")
    expect(page.locator("#remark")).to_be_hidden()
    page.tap("#bot-remarks[aria-pressed=false]")
    expect(remark).to_be_visible()


def test_a_waiting_table_loses_its_chat_when_it_is_dealt_to_bots(phone):
    match = waiting(sara := person(), bots=1)
    page = phone(match.get_absolute_url(), sara)
    expect(page.locator("[data-opens=chat-sheet]")).to_be_visible()

    action(page, "start").tap()

    expect(page.locator("[data-opens=chat-sheet], #chat, .reaction")).to_have_count(0)
    page.set_viewport_size({"width": 1366, "height": 768})
    expect(page.locator(".beside h2")).to_have_text(["حرکت‌های بازی"])


def test_each_pig_in_a_row_has_its_own_pose_and_keeps_it_while_a_card_flies(phone):
    match = holding(Card.MUD, users=people(2))
    page = phone(match.get_absolute_url(), reduced_motion="no-preference", script=FROZEN_EFFECTS)
    poses = "pigs => pigs.map(pig => getComputedStyle(pig, '::before').transform)"
    row = page.eval_on_selector_all("[data-seat='0'] .pig", poses)
    assert len(set(row)) == 5

    step(match, mud(0, 1))

    expect(page.locator(".effects .pig")).to_have_count(1)
    assert page.eval_on_selector_all(".effects .pig", poses) == [row[1]]
