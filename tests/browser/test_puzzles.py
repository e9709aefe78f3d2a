from datetime import datetime, time

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from games.bots.puzzles import FIRST_DAY, daily
from games.puzzles import days
from games.puzzles.models import Answer
from games.puzzles.questions import Question
from games.rules import Exchange
from tests.browser.playing import action, register, tap
from tests.browser.sight import out_of_sight, screens
from tests.browser.test_accessibility import faults_on
from tests.browser.test_screens import SMALLEST_TEXT
from tests.matches import PASSWORD, person
from tests.puzzles import answer, move_in


@pytest.fixture
def server(serve, tmp_path):
    clock = str(tmp_path / "clock")
    return serve(DJANGO_SETTINGS_MODULE="tests.browser.travelling_site", CLOCK_FILE=clock)


@pytest.fixture
def go_to(tmp_path):
    """Sets the site's clock to so many days after the first, and returns that day's puzzle."""

    def set_clock(later, at="12:00"):
        day = FIRST_DAY + later * days.DAY
        moment = datetime.combine(day, time.fromisoformat(at), timezone.get_default_timezone())
        (tmp_path / "new").write_text(moment.isoformat())
        (tmp_path / "new").replace(tmp_path / "clock")
        return Question(daily(day), day)

    return set_clock


def choose(page, question, *, right=True, press=tap):
    move = move_in(question, right=right)
    page.wait_for_load_state()
    if isinstance(move, Exchange):
        press(action(page, "exchange"))
        for at, card in enumerate(move.cards):
            press(page.locator(f"[data-card={card}]").nth(move.cards[:at].count(card)))
    else:
        press(page.locator(f"[data-card={move.card}]").first)
        if move.target:
            press(page.locator("[data-pig='{}-{}']".format(*move.target)))
    if action(page, "confirm").is_visible():
        press(action(page, "confirm"))


def solve(page, question, **how):
    choose(page, question, **how)
    expect(page.locator("#verdict[data-right] #reason")).to_be_visible()


def test_a_puzzle_opened_before_midnight_is_answered_after_it(phone, go_to):
    tonight = go_to(0, "23:59")
    page = phone("/", language="en", rough=True, timezone_id="America/Toronto")
    page.tap("#todays-puzzle")
    expect(action(page, "exchange")).to_be_visible()
    assert page.request.get(f"/puzzle/{tonight.day + days.DAY}/").status == 404

    tomorrow = go_to(1, "00:01")
    solve(page, tonight)
    expect(page.locator("#streak")).to_have_text("1 day in a row")
    expect(page.locator("#share-line")).to_contain_text(f"/puzzle/{tonight.day}/")

    with page.expect_navigation():
        action(page, "todays-puzzle").tap()
    solve(page, tomorrow)
    expect(page.locator("#streak")).to_have_text("2 days in a row")
    assert [one.day for one in Answer.objects.order_by("pk")] == [tonight.day, tomorrow.day]


def test_a_guests_streak_is_carried_to_a_new_account_and_to_an_old_one(phone, go_to):
    def solve_on(page, later, streak):
        question = go_to(later)
        page.goto("/puzzle/")
        solve(page, question)
        expect(page.locator("#streak")).to_contain_text(f"{streak} day")

    page = phone(None, language="en")
    solve_on(page, 0, streak=1)
    solve_on(page, 1, streak=2)
    page.goto("/accounts/register/")
    register(page, "sara")
    expect(page.locator("#todays-puzzle")).to_contain_text("2 days in a row")

    other = phone(None, language="en")
    solve_on(other, 2, streak=1)
    other.goto("/accounts/login/?next=/players/sara/")
    other.fill("[name=username]", "sara")
    other.fill("[name=password]", PASSWORD)
    other.click("main [type=submit]")
    expect(other.locator("#puzzles #streak")).to_have_text("3")
    solve_on(page, 3, streak=4)


def test_a_lost_answer_is_sent_again_and_a_second_tab_cannot_change_it(phone, go_to):
    question = go_to(0)
    page = phone("/puzzle/", rough=True)
    (second := page.context.new_page()).goto("/puzzle/")
    page.bring_to_front()
    page.route("**/answer/", lambda route: route.abort(), times=1)
    choose(page, question, right=False)
    expect(page.locator("#toast")).to_be_visible()
    choose(page, question, right=False)
    expect(page.locator("#reason")).to_be_visible()

    second.bring_to_front()
    choose(second, question)

    expect(second.locator("#answered-before")).to_be_visible()
    assert Answer.objects.get().right is False


def test_by_keyboard_it_is_solved_shared_and_followed_by_another(phone, go_to):
    question = go_to(0)
    page = phone("/puzzle/", language="en", permissions=["clipboard-read", "clipboard-write"])
    solve(page, question, press=lambda element: element.press("Enter"))
    expect(page.locator("#outcome")).to_be_focused()

    page.press("[data-share]", "Enter")
    expect(page.locator("#toast")).to_have_text("Copied!")
    line = page.evaluate("navigator.clipboard.readText()")
    assert "I solved it" in line
    assert line.endswith(question.get_absolute_url())

    with page.expect_navigation():
        action(page, "another").press("Enter")
    solve(page, Question.of_pool(int(page.url.split("/")[-2])))
    page.go_back()
    expect(page.locator("#streak")).to_be_visible()


@pytest.mark.parametrize("language", ["fa", "en"])
def test_the_bar_and_the_verdict_of_the_fullest_puzzle_fit_every_screen(phone, go_to, language):
    question = max(map(go_to, range(14)), key=lambda one: len(one.puzzle.view.pigs))
    page = phone(question.get_absolute_url(), sara := person(), language=language)
    for screen in screens(page):
        assert out_of_sight(page, ".bar > button") == [], screen

    answer(sara, question, right=False)
    page.reload()
    assert list(faults_on(page)) == []
    for screen in screens(page):
        shown = "#verdict .button, #outcome, #reason, .compared li"
        assert out_of_sight(page, shown) == [], screen
        assert page.evaluate(SMALLEST_TEXT) >= 13, screen


def test_a_home_page_left_open_past_midnight_offers_the_new_puzzle(phone, go_to, time_machine):
    question, user = go_to(3, at="23:59"), person()
    time_machine.move_to(datetime.combine(question.day, time(12), timezone.get_default_timezone()))
    answer(user, question)
    page = phone("/", user, language="en")
    card = page.locator("#todays-puzzle")
    expect(card).to_contain_text("Solved")

    go_to(4, at="00:01")
    page.request.get("/healthz")  # The site's clock moves at a request.
    expect(card).not_to_contain_text("Solved")
