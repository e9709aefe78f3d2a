import pytest
from playwright.sync_api import expect

from games.matches import leaving
from games.models.time_controls import DAY
from tests.browser.playing import action, table
from tests.matches import dealt, people, person
from tests.rooms import gathered

WAYS_TO_PLAY = ["continue", "play-friends", "play-bot", "quick-match", "one-phone"]
# Each control that starts on the first screen: its action or its box, and whether all of it shows.
FIRST_SCREEN = """() => [...document.querySelectorAll("main :is(a, button, summary, label)")]
    .map((one) => [one.dataset.action ?? one.closest("[id]").id, one.getBoundingClientRect()])
    .filter(([, box]) => box.height && box.top < innerHeight)
    .map(([name, box]) => [name, box.bottom <= innerHeight])"""


def first_screen(page):
    page.evaluate("document.fonts.ready")
    controls = page.evaluate(FIRST_SCREEN)
    assert all(is_whole for name, is_whole in controls if name in WAYS_TO_PLAY)
    return [name for name, _is_whole in controls]


@pytest.mark.parametrize("language", ["fa", "en"])
def test_the_first_screen_has_five_choices_for_a_new_and_a_returning_player(phone, language):
    new = phone("/", language=language)
    assert first_screen(new) == WAYS_TO_PLAY

    sara = person()
    leaving.resign(match_id=dealt(sara, bots=1).pk, user=sara)
    back = phone("/", sara, language=language)
    assert first_screen(back) == [*WAYS_TO_PLAY, "options"]
    new_picture, picture = (page.locator(".hero").bounding_box()["height"] for page in (new, back))
    assert picture < new_picture * 0.6

    for other in people(5):
        dealt(sara, other, clock=DAY)
    back.reload()
    shown = [name for name in first_screen(back) if not name.endswith("-matches")]
    assert shown == [*WAYS_TO_PLAY, "options"]


def test_a_room_is_on_its_members_first_screen(phone):
    room = gathered(sara := person(), person())
    leaving.resign(match_id=dealt(sara, bots=1).pk, user=sara)
    assert f"room-{room.pk}" in first_screen(phone("/", sara))


def test_quick_match_stands_out_while_someone_else_is_waiting(phone):
    page, other = phone("/"), phone("/")
    expect(page.locator("#quick-match:not(.sunny)")).to_be_visible()
    action(other, "quick-match").tap()
    expect(page.locator("#quick-match.sunny")).to_contain_text("۱ نفر منتظر")
    expect(other.locator("#quick-match:not(.sunny)")).to_be_visible()

    other.tap("#stop-search")
    expect(page.locator("#quick-match:not(.sunny)")).to_be_visible()

    action(other, "quick-match").tap()
    page.tap("#quick-match.sunny")
    expect(table(page)).to_have_attribute("data-state", "playing")


def test_after_back_no_unseen_choice_applies_to_the_bot_button(phone):
    page = phone("/")
    page.tap("#options")
    page.check("#bot-options [name=size][value='4']")
    action(page, "play-bot").tap()
    expect(table(page)).to_have_attribute("data-size", "4")

    page.go_back()
    expect(page.locator("#bot-options [name=size][value='2']")).to_be_checked()
    page.go_back()
    page.tap(".ways [data-action=play-bot]")

    expect(table(page)).to_have_attribute("data-size", "2")


@pytest.mark.parametrize("language", ["fa", "en"])
def test_a_visitor_sets_the_theme_and_the_text_size_from_the_header(phone, language):
    page = phone("/rules/", language=language)
    for choice in ("[name=theme][value=dark]", "[name=text_size]"):
        page.tap("#display-menu summary")
        with page.expect_navigation():
            page.tap(choice)

    expect(page.locator("html.large")).to_have_css("color-scheme", "dark")
    assert page.url.endswith("/rules/")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    brand, menu = (page.locator(one).bounding_box() for one in (".brand", "#display-menu"))
    assert menu["y"] < brand["y"] + brand["height"]
