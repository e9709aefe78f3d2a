"""The shortcuts beside "card, then pig"."""

import pytest
from playwright.sync_api import expect

from games.matches import leaving
from games.models import StoredMove
from games.rules import Card, Play
from tests.browser.finger import drag_by_finger
from tests.browser.playing import action, table
from tests.browser.test_stray_taps import centre, settled
from tests.browser.test_table import card, holding
from tests.matches import idle_move, now_at, people, step

LAPTOP = {"viewport": {"width": 1366, "height": 768}, "has_touch": False, "is_mobile": False}


@pytest.fixture
def seated(phone):
    """A match and the page of its first player, who holds these cards."""

    def sit(*cards, moves=(), size=2, **options):
        match = holding(*cards, users=(users := people(size)))
        for move in moves:
            step(match, move or idle_move(match))
        return match, phone(match.get_absolute_url(), users[0], language="en", **options)

    return sit


def pig(page, place):
    return page.locator(f"[data-pig='{place}']")


def chosen(page):
    return page.locator("[data-card][aria-pressed=true]")


def stored_move(page, number):
    expect(table(page)).to_have_attribute("data-move", str(number))
    return StoredMove.objects.get(number=number).move


def expect_no_move(page):
    """The hand is locked at once when a move is sent, so this needs no wait."""
    assert page.locator(".card.gone").count() == 0
    assert page.locator(".my-turn").count() == 1


def drag_by_mouse(page, start, end, meanwhile=lambda: None):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=4)
    meanwhile()
    page.mouse.up()


@pytest.mark.parametrize(("drag", "device"), [(drag_by_finger, {}), (drag_by_mouse, LAPTOP)])
def test_a_card_is_dragged_to_a_pig_and_only_to_one_that_can_take_it(seated, drag, device):
    _, page = seated(Card.MUD, **device)
    home, target = centre(card(page, "mud")), centre(pig(page, "0-3"))
    drag(page, home, centre(pig(page, "1-2")))
    expect(page.locator(".dragged")).to_have_count(0)
    expect(chosen(page)).to_have_count(1)
    expect_no_move(page)

    def the_card_follows():
        expect(pig(page, "0-3")).to_contain_class("under-card")
        assert centre(page.locator(".dragged")) == pytest.approx(target, abs=15)

    drag(page, home, target, the_card_follows)
    assert stored_move(page, 1) == {"play": "mud", "target": [0, 3]}


def test_a_drag_that_ends_on_the_card_itself_is_no_second_tap(seated):
    _, page = seated(Card.MUD, **LAPTOP)
    x, y = centre(card(page, "mud"))
    drag_by_mouse(page, (x, y), (x, y - 25))
    expect(chosen(page)).to_have_count(1)
    expect_no_move(page)


def test_a_drag_outlasts_an_update_but_not_its_turn(seated):
    match, page = seated(Card.MUD, size=3, **LAPTOP)

    def updates_come():
        leaving.resign(match_id=match.pk, user=match.seats.get(index=2).user)
        expect(page.locator("[data-seat='2']")).to_contain_text("left")
        expect(page.locator(".dragged")).to_have_count(1)
        step(match, idle_move(match))
        expect(page.locator(".dragged")).to_have_count(0)

    drag_by_mouse(page, centre(card(page, "mud")), centre(pig(page, "0-1")), updates_come)
    expect(page.locator(".card.gone, [data-card][aria-pressed=true]")).to_have_count(0)


def test_the_first_tap_after_a_quick_drag_counts(seated):
    _, page = seated(Card.MUD)
    target = centre(pig(page, "0-3"))
    drag_by_finger(page, centre(card(page, "mud")), centre(pig(page, "1-2")))
    page.touchscreen.tap(*target)
    assert stored_move(page, 1) == {"play": "mud", "target": [0, 3]}


def test_rain_is_dropped_on_any_pen(seated):
    _, page = seated(Card.RAIN)
    drag_by_finger(page, centre(card(page, "rain")), centre(pig(page, "1-2")))
    assert stored_move(page, 1) == {"play": "rain"}


@pytest.mark.parametrize("move", [{"play": "mud", "target": [0, 0]}, {"play": "rain"}])
def test_a_second_tap_plays_a_card_that_leaves_no_choice(seated, move):
    _, page = seated(Card(move["play"]))
    card(page, move["play"]).tap()
    expect(chosen(page)).to_have_attribute("data-again", "Tap again")
    chosen(page).tap()
    assert stored_move(page, 1) == move


def test_a_double_tap_only_chooses_the_card_and_the_grass_puts_it_back(seated):
    _, page = seated(Card.MUD)
    spot = centre(card(settled(page), "mud"))
    for _ in range(2):
        page.touchscreen.tap(*spot)
    expect(chosen(page)).to_have_count(1)
    expect_no_move(page)
    page.locator(".seats").tap(position={"x": 2, "y": 2})
    expect(chosen(page)).to_have_count(0)


def test_a_second_tap_puts_back_a_card_whose_targets_differ(seated):
    _, page = seated(Card.MUD, Card.BARN, moves=[Play(Card.BARN, 0, 0), None])
    for count in (1, 0):
        card(page, "mud").tap()
        expect(chosen(page)).to_have_count(count)
        expect(page.locator("[data-again]")).to_have_count(0)
    expect_no_move(page)


def test_no_shortcut_burns_your_own_barn_without_asking(seated):
    _, page = seated(Card.BARN, Card.LIGHTNING, moves=[Play(Card.BARN, 0, 0), None])
    question = page.get_by_text("Really burn down your own barn?").first
    drag_by_finger(page, centre(card(page, "lightning")), centre(pig(page, "0-0")))
    expect(question).to_be_visible()
    action(page, "cancel").tap()
    for _ in range(2):
        card(page, "lightning").tap()
    expect(page.locator(".hint")).to_have_text("Really burn down your own barn?")
    expect_no_move(page)


def test_a_card_chosen_while_waiting_is_ready_when_the_turn_comes(seated):
    match, page = seated(Card.MUD, Card.MUD, size=3, moves=[Play(Card.MUD, 0, 0)])
    card(page, "mud").tap()
    step(match, idle_move(match))
    expect(table(page)).to_have_attribute("data-move", "2")
    expect(page.locator(".hint")).to_have_text("Ready for your turn.")
    expect(page.locator("[data-playable]")).to_have_count(0)

    step(match, idle_move(match))
    expect(page.locator("[data-pig][data-playable]")).to_have_count(3)
    pig(page, "0-2").tap()
    assert stored_move(page, 4) == {"play": "mud", "target": [0, 2]}
    expect(chosen(page)).to_have_count(0)


def test_one_tap_on_a_card_chosen_while_waiting_does_not_play_it(seated):
    match, page = seated(Card.MUD, Card.MUD, moves=[Play(Card.MUD, 0, 0)])
    card(page, "mud").tap()
    step(match, idle_move(match))
    expect(action(page, "exchange")).to_be_visible()
    chosen(page).tap()
    expect(chosen(page)).to_have_attribute("data-again", "Tap again")
    expect_no_move(page)


def test_a_card_chosen_while_waiting_says_why_if_it_does_not_fit(seated):
    match, page = seated(Card.MUD, Card.ROD, moves=[Play(Card.MUD, 0, 0)])
    card(page, "rod").tap()
    expect(chosen(page)).to_have_count(1)
    step(match, idle_move(match))
    expect(page.locator(".hint")).to_have_text("It needs a barn of yours with no rod.")
    expect(chosen(page)).to_have_count(0)


def test_all_three_are_exchanged_by_one_choice(seated):
    match, page = seated(Card.MUD)
    hand = now_at(match).view(0).hand
    expect(action(page, "exchange-all")).to_be_hidden()
    action(page, "exchange").tap()
    card(page, "mud").tap()
    expect(action(page, "exchange-all")).to_be_hidden()
    card(page, "mud").tap()
    action(page, "exchange-all").press("Enter")
    assert stored_move(page, 1) == {"exchange": list(hand)}
