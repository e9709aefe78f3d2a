import pytest
from playwright.sync_api import expect

from accounts.models import User
from games.stages.lessons import LESSONS
from tests import path
from tests.browser.axe import violations
from tests.browser.playing import action, has_turn, is_over, make_move, play, table, tap
from tests.browser.sight import out_of_sight, screens
from tests.matches import person
from tests.servers import eventually

LINE = "#stage-guide [data-step]:visible"
TOO_LONG = """[...document.querySelectorAll("[data-step]")].filter((line, _, all) => {
  all.forEach(one => one.hidden = one !== line);
  return line.offsetHeight > line.parentElement.clientHeight;
}).map(line => line.textContent)"""


def by_keyboard(element):
    """Reach the element with the Tab key alone, and press Enter."""
    expect(element).to_be_visible()
    for _ in range(60):
        if element.evaluate("element => element === document.activeElement"):
            element.page.keyboard.press("Enter")
            return
        element.page.keyboard.press("Tab")
    pytest.fail(f"Tab never reaches {element}")


def go_on(page, press):
    page.wait_for_load_state()
    with page.expect_navigation():
        press(action(page, "continue"))
    page.wait_for_load_state()


def serious(page):
    return [found for found in violations(page) if found["impact"] != "minor"]


@pytest.mark.parametrize(("press", "language"), [(tap, None), (by_keyboard, "en")])
def test_from_an_empty_site_through_the_six_lessons(phone, press, language):
    page = phone("/", language=language)
    for lesson in LESSONS:
        go_on(page, press)
        lines = []
        for _ in lesson.steps:
            eventually(lambda: has_turn(page))
            lines.append(page.inner_text(LINE))
            make_move(page, press)
        expect(page.locator("#result")).to_have_attribute("data-stars", "3")
        expect(page.locator("#stage-guide")).to_be_hidden()
        expect(page.locator("#result .taught .card")).to_have_count(len(lesson.teaches))
        assert len(set(lines)) == len(lesson.steps)
        if language:
            assert lines == [step.line for step in lesson.steps]

    assert path.stars_of(User.objects.get()) == dict.fromkeys(range(1, 7), 3)
    go_on(page, press)
    expect(page.locator(".feats li")).to_have_count(3)
    go_on(page, press)
    expect(page.locator(".goals li")).to_have_count(2)


def test_a_lesson_turns_a_stray_card_back_kindly_and_goes_on_after_a_reload_with_no_socket(phone):
    sara = person()
    match = path.begin(sara, 2, opened=True)
    page = phone(match.get_absolute_url(), sara, language="en", script="delete window.WebSocket")
    page.tap("[data-card=mud]")
    expect(page.locator(".hint")).to_have_text("Keep that card for later.")
    expect(action(page, "exchange")).to_be_disabled()
    assert serious(page) == []
    page.locator("[data-card=wash]").first.tap()
    page.tap("[data-pig='0-0']")
    expect(page.locator(".hint")).to_have_text("Tap a pig that is lit up.")

    page.tap("[data-pig='1-0']")
    expect(page.locator(LINE)).to_have_text(LESSONS[1].steps[1].line)
    page.reload()
    expect(page.locator(LINE)).to_have_text(LESSONS[1].steps[1].line)
    play(page)
    expect(page.locator("#result")).to_have_attribute("data-stars", "3")
    assert serious(page) == []


@pytest.mark.parametrize("language", ["fa", "en"])
def test_every_line_of_every_lesson_fits_its_box(phone, language):
    sara, page = person(), None
    for lesson in LESSONS:
        url = path.begin(sara, lesson.number, opened=lesson.number > 1).get_absolute_url()
        page = page or phone(None, sara, language=language)
        page.goto(url)
        for screen in screens(page, [(320, 568), (360, 640), (568, 320), (1366, 768)]):
            assert page.evaluate(TOO_LONG) == [], screen
            assert out_of_sight(page, "#stage-guide") == [], screen


def test_a_challenge_counts_turns_and_can_be_started_again_from_the_menu(phone):
    page = phone("/path/")
    page.tap("#stage-7 a")
    go_on(page, tap)
    expect(page.locator("#turn-count")).to_have_text("۱")
    make_move(page)
    expect(page.locator("#turn-count")).to_have_text("۲")

    page.tap("[data-opens=menu-sheet]")
    with page.expect_navigation():
        page.tap("#restart")
    expect(page.locator("#turn-count")).to_have_text("۱")


def test_a_loss_is_tried_again_with_one_tap(phone):
    sara = person()
    page = phone(path.lost(sara, 24, opened=True).get_absolute_url(), sara)
    expect(page.locator("#result")).to_have_attribute("data-stars", "0")
    assert page.locator("#result .button").count() <= 3
    action(page, "rematch").dblclick()
    expect(table(page)).to_have_attribute("data-state", "playing")
    assert not is_over(page)
    assert sara.seats.filter(match__state="playing", match__stage_number=24).count() == 1


def test_the_map_and_a_stages_page_are_accessible_and_alone_load_the_paths_art(phone):
    sara, art = person(), []
    path.give(sara, 1, 2, 3)
    page = phone(None, sara)
    page.on("request", lambda request: "art/path-" in request.url and art.append(request.url))
    for url in ("/", path.begin(sara, 4).get_absolute_url()):
        page.goto(url)
    assert art == []
    for url in ("/path/", "/path/4/", "/path/22/"):
        page.goto(url)
        assert serious(page) == [], url
    assert art
