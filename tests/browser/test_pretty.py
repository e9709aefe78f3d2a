"""The pretty game at the table."""

import re

import pytest
from playwright.sync_api import expect

from games.rules import PRETTY, Card, Play
from tests.browser.playing import action, make_move, moves_made, play, table
from tests.browser.sight import out_of_sight
from tests.browser.test_learning import SCROLLS
from tests.browser.test_opened_record import choose
from tests.browser.test_replay import expect_move, serious_faults
from tests.games.matches.test_pretty import holding
from tests.matches import dealt, idle_move, now_at, people, person, play_out, step

BIRD_HAND = (Card.BIRD, Card.MUD, Card.BEAUTY)
PRETTY_FILES = re.compile(r"pretty|beauty|bird|dash|fx-hat|sparkles|new-cards")
# The classes of all that the effects' layer shows.
WATCH_EFFECTS = """() => {
  window.effects = [];
  new MutationObserver((changes) => {
    for (const change of changes) change.addedNodes.forEach((one) => effects.push(one.className));
  }).observe(document.querySelector(".effects"), { childList: true });
}"""
OVERFLOWING = """[...document.querySelectorAll("[data-lesson]")].filter((lesson, _, all) => {
  all.forEach(one => one.hidden = one !== lesson);
  return lesson.offsetHeight > lesson.parentElement.clientHeight;
}).map(lesson => lesson.dataset.lesson)"""


def lesson(page):
    return page.locator("[data-lesson]:visible").get_attribute("data-lesson")


def read_lessons(page):
    read = []
    while page.is_visible("#next-lesson"):
        read.append(lesson(page))
        page.tap("#next-lesson")
    return read


def card(page, name):
    return page.locator(f"[data-card={name}]").first


def pig(page, place):
    return page.locator(f"[data-pig='{place}']")


def play_the_bird(page):
    card(page, "bird").tap()
    action(page, "confirm").tap()
    expect(page.locator(".moves-left")).to_be_visible()


def test_a_match_with_a_bird_is_played_and_its_replay_stepped_through(phone):
    sara = person()
    match = holding(*BIRD_HAND, users=[sara], bots=1)
    page = phone(match.get_absolute_url(), sara, language="en")

    play_the_bird(page)
    expect(page.locator(".prompt")).to_contain_text("You again!")
    expect(page.locator("[data-card]")).to_have_count(2)
    assert serious_faults(page) == []
    card(page, "mud").tap()
    pig(page, "0-0").tap()
    expect(page.locator(".moves-left")).to_have_text("1")
    card(page, "beauty").tap()
    pig(page, "0-0").tap()
    expect(page.locator("[data-card]")).to_have_count(3)
    play(page)
    expect(page.locator(".seat.won")).to_have_count(1)

    page.tap("[data-opens=menu-sheet]")
    page.tap("#to-replay")
    expect(page.locator("#play")).to_be_visible()
    page.emulate_media(reduced_motion="no-preference")
    page.evaluate(WATCH_EFFECTS)
    for move, (held, left) in enumerate([(2, ["2"]), (1, ["1"]), (3, [])], start=1):
        page.tap("#next")
        expect_move(page, move)
        expect(page.locator(".hand .card")).to_have_count(held)
        expect(page.locator(".moves-left")).to_have_text(left)
    picture = "pig => getComputedStyle(pig, '::before').backgroundImage"
    assert "pig-pretty-dirty" in pig(page, "0-0").evaluate(picture)
    assert {"fx bird", "fx splash", "fx hat", "fx sparkles"} <= set(page.evaluate("effects"))
    for move in range(4, now_at(match).match.move_count + 1):
        page.keyboard.press("ArrowRight")
        expect(table(page)).to_have_attribute("data-move", str(move))
    expect(page.locator(".seat.won")).to_have_count(1)


def test_a_bird_by_keyboard_with_one_card_exchanged_at_a_time(phone):
    users = people(2)
    match = holding(*BIRD_HAND, users=users)
    page = phone(match.get_absolute_url(), users[0], language="en")
    card(page, "bird").press("Enter")
    page.keyboard.press("Enter")
    expect(page.locator("#announcer")).to_contain_text("You again! Use your other cards too")
    expect(page.locator("[data-card]:focus")).to_have_count(1)

    action(page, "exchange").press("Enter")
    expect(action(page, "exchange-all")).to_have_count(0)
    for name in ("mud", "beauty"):
        card(page, name).press("Enter")
    expect(page.locator("[data-card][aria-pressed=true]")).to_have_text(["Beauty"])
    action(page, "confirm").press("Enter")
    expect(page.locator("[data-card]")).to_have_text(["Mud bath"])
    expect(page.locator("[data-card]:focus")).to_have_count(1)


def test_a_move_that_makes_a_rival_win_asks_first(phone):
    users = people(2)
    match = holding(Card.BEAUTY, Card.BEAUTY, Card.BEAUTY, users=users)
    for index in (0, 1):
        step(match, Play(Card.BEAUTY, 1, index))
        step(match, idle_move(match))
    page = phone(match.get_absolute_url(), users[0], language="en")
    expect(page.locator("[data-seat='1'] .flag")).to_have_attribute("data-way", "pretty")

    card(page, "beauty").tap()
    expect(page.locator("[data-risky]")).to_have_attribute("data-pig", "1-2")
    pig(page, "1-2").tap()
    expect(page.locator(".hint")).to_contain_text("your rival wins")
    expect(page.locator("#announcer")).to_contain_text("your rival wins")
    action(page, "cancel").tap()
    assert now_at(match).match.move_count == 4

    card(page, "beauty").tap()
    pig(page, "1-2").tap()
    action(page, "confirm").tap()
    expect(page.locator("#outcome")).to_contain_text(f"{users[1].username} won!")
    expect(page.locator(".seat.won")).to_have_attribute("data-seat", "1")


def test_one_phone_stays_uncovered_until_the_birds_last_card(phone):
    sara = person()
    match = holding(*BIRD_HAND, users=[sara], companions=["Nilu"])
    page = phone(match.get_absolute_url(), sara)
    action(page, "reveal").tap()
    play_the_bird(page)
    for left in (2, 1):
        expect(page.locator("[data-card]")).to_have_count(left)
        make_move(page)

    expect(action(page, "reveal")).to_contain_text("Nilu")
    expect(page.locator("[data-card]")).to_have_count(0)
    assert moves_made(page) == 3


@pytest.mark.parametrize("language", ["fa", "en"])
def test_the_coach_explains_the_new_cards_once(phone, language):
    users = people(4)
    match = holding(*BIRD_HAND, users=users)
    page = phone(match.get_absolute_url(), users[0], language=language)
    expect(page.locator("#coach")).to_be_visible()
    assert not page.evaluate(SCROLLS)
    assert page.evaluate(OVERFLOWING) == []
    page.reload()

    play_the_bird(page)  # Tapping it shows its lesson, and playing it ends that.
    assert lesson(page) == "goal"
    assert read_lessons(page) == ["goal", "beauty", "dash"]
    page.reload()
    expect(page.locator("#coach")).to_have_count(0)


def test_the_rules_page_leads_to_a_pretty_match(phone):
    page = phone("/rules/")
    assert serious_faults(page) == []
    page.tap("#try-pretty")
    expect(page.locator("[data-pig]")).to_have_count(6)
    expect(page.locator("[data-lesson=goal] .pig.pretty")).to_be_visible()


def test_the_table_and_its_coach_fit_a_small_phone_with_large_text(phone):
    sara = person()
    page = phone(None, sara)
    for size in PRETTY.seat_counts:
        page.goto(dealt(sara, bots=size - 1, ruleset=PRETTY).get_absolute_url())
        expect(page.locator("#coach")).to_be_visible()
        page.evaluate("document.documentElement.classList.add('large')")
        assert out_of_sight(page, "#coach p, #coach button") == []
        assert (size, page.evaluate(SCROLLS), page.evaluate(OVERFLOWING)) == (size, False, [])


def test_a_pretty_record_is_opened_and_its_deal_checked_by_the_browser(phone):
    match = play_out(holding(*BIRD_HAND, users=people(2)))
    page = phone(f"/m/{match.code}/fair/")
    expect(page.locator("#agrees")).to_be_visible()
    record = page.request.get(f"/m/{match.code}/record.json").body()

    page.goto("/replays/open/")
    choose(page, record)
    page.click("#open-record [type=submit]")
    expect(card(page, "bird")).to_have_css("background-image", re.compile("card-bird"))


def test_a_classic_table_fetches_no_file_of_the_pretty_game(phone):
    sara = person()
    match, page, fetched = dealt(sara, bots=1), phone(None, sara), []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(match.get_absolute_url())
    make_move(page)
    page.tap("[data-opens=rules-sheet]")
    expect(page.locator("#guide .cards li")).to_have_count(7)

    files = [url for url in fetched if "/static/" in url]
    assert any("card-mud" in url for url in files)
    assert [url for url in files if PRETTY_FILES.search(url)] == []
