import math
from itertools import count
from random import Random

import pytest
from playwright.sync_api import expect

from games.bots import Level
from games.chat import services as chat
from games.matches import leaving, tables
from games.rules import CLASSIC, Card, Exchange, FairShuffle, Play
from tests.browser.playing import action, make_move, play, table
from tests.browser.sight import screens
from tests.matches import advance, dealt, idle_move, now_at, people, person, step

LISTENING = """
window.heard = [];
navigator.vibrate = () => heard.push("vibration");
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (when) { heard.push("note"); start.call(this, when); };
"""
FROZEN_EFFECTS = """
const animate = Element.prototype.animate;
Element.prototype.animate = function (...how) {
  return Object.assign(animate.apply(this, how), { playbackRate: 0 });
};
"""
CONTROLS = ":is(.bar > a, .bar > button, #table button):not([hidden])"
BOXES = "elements => elements.map(element => element.getBoundingClientRect().toJSON())"


def holding(*cards, users):
    """A match in which the first user is dealt these cards, and is on turn."""
    for seed in count():
        hand = FairShuffle(Random(seed).randbytes(32))(CLASSIC.deck, 0)[:3]
        if all(hand.count(card) >= cards.count(card) for card in cards):
            return dealt(*users, seed=seed)
    return None


def card(page, name):
    return page.locator(f"[data-card={name}]").first


@pytest.mark.parametrize("language", ["fa", "en"])
def test_every_table_fits_every_screen_with_seats_clockwise_from_the_viewer(phone, language):
    users = [person("بابابزرگ مهربان ما " + "ابپتثج"[seat]) for seat in range(6)]
    page = phone(None, users[1], language=language)
    for size in range(2, 7):
        match = dealt(*users[:size], clock=60)
        advance(match, 3 * size + 1)
        page.goto(match.get_absolute_url())
        for screen in screens(page, [(360, 640), (360, 560), (640, 360), (768, 1024), (1280, 720)]):
            where, (width, height) = f"{size} seats at {screen}", page.viewport_size.values()
            chat_is_open = ":not([data-opens=chat-sheet])" if width >= 1024 else ""
            for box in page.eval_on_selector_all(CONTROLS + chat_is_open, BOXES):
                assert min(box["width"], box["height"]) >= 43.9, where
                assert 0 <= box["left"] < box["right"] <= width, where
                assert 0 <= box["top"] < box["bottom"] <= height, where
            assert page.eval_on_selector("main", "e => e.scrollHeight <= e.clientHeight + 1"), where

            seats = [
                page.locator(f"[data-seat='{(1 + at) % size}']").bounding_box()
                for at in range(size)
            ]
            centres = [(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) for box in seats]
            x, y = (sum(axis) / size for axis in zip(*centres, strict=True))
            angles = [math.atan2(cy - y, cx - x) for cx, cy in centres]
            turned = [(angle - angles[0]) % math.tau for angle in angles]
            assert turned == sorted(turned), where
            assert centres[0][1] == max(cy for _, cy in centres), where


def test_the_bar_has_room_for_the_hint_button(phone):
    user = person()
    page = phone(tables.play_bot(user=user, ruleset=CLASSIC).get_absolute_url(), user)
    expect(page.locator("#hint")).to_be_visible()
    for box in page.eval_on_selector_all(CONTROLS, BOXES):
        assert min(box["width"], box["height"]) >= 43.9
        assert 0 <= box["left"] < box["right"] <= 360


def test_only_legal_targets_are_offered_and_a_card_that_does_not_fit_says_why(phone):
    users = people(2)
    page = phone(
        holding(Card.MUD, Card.ROD, users=users).get_absolute_url(), users[0], language="en"
    )
    expect(page.locator("[data-pig][data-playable]")).to_have_count(0)
    card(page, "rod").tap()
    expect(page.locator(".hint")).to_have_text("It needs a barn of yours with no rod.")
    card(page, "mud").tap()
    expect(page.locator("[data-pig][data-playable]")).to_have_count(5)
    page.tap("[data-pig='1-0']")
    page.tap("[data-pig='0-3']")
    expect(page.locator(".pig.marked")).to_have_accessible_name("Pig 4: muddy, in the open")
    expect(page.locator("#announcer")).to_contain_text("rolled a pig in the mud.")


def test_with_no_playable_card_the_exchange_is_offered(phone):
    users = people(2)
    match = holding(Card.ROD, Card.DOOR, Card.WASH, users=users)
    page = phone(match.get_absolute_url(), users[0], language="en")
    expect(page.locator(".hint")).to_have_text("No card fits now: exchange some.")
    action(page, "exchange").tap()
    expect(action(page, "confirm")).to_be_hidden()
    for name in ("rod", "door", "wash", "door"):
        card(page, name).tap()
    action(page, "confirm").tap()
    expect(page.locator(".log")).to_contain_text("exchanged: Pig wash, Rod.")


def test_lightning_on_your_own_barn_asks_first(phone):
    users = people(2)
    match = holding(Card.BARN, Card.LIGHTNING, users=users)
    step(match, Play(Card.BARN, 0, 0))
    step(match, idle_move(match))
    page = phone(match.get_absolute_url(), users[0], language="en")
    card(page, "lightning").tap()
    page.tap("[data-pig='0-0']")
    expect(page.locator(".hint")).to_have_text("Really burn down your own barn?")
    assert now_at(match).match.move_count == 2
    action(page, "confirm").tap()
    expect(page.locator(".log")).to_contain_text("burned down their own barn.")


def test_a_player_one_pig_from_winning_is_flagged(phone):
    match = dealt(*people(4))
    page = phone(match.get_absolute_url())
    expect(page.locator(".flag")).to_have_count(0)
    while 2 not in (muddy := [sum(p.dirty for p in row) for row in now_at(match).view(None).pigs]):
        step(match)
    expect(page.locator(f"[data-seat='{muddy.index(2)}'] .flag")).to_be_visible()


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_a_move_is_seen_to_happen_unless_motion_is_reduced(phone, motion):
    match = holding(Card.MUD, users=people(2))
    page = phone(match.get_absolute_url(), reduced_motion=motion)
    page.evaluate("""() => {
        window.flown = [];
        const note = (changes) => flown.push(...changes.flatMap((one) => [...one.addedNodes]));
        new MutationObserver(note).observe(document.querySelector(".effects"), { childList: true });
    }""")
    step(match, Play(Card.MUD, 0, 0))
    expect(table(page)).to_have_attribute("data-move", "1")
    flown = page.evaluate("flown.map((element) => element.className)")
    assert flown == ([] if motion == "reduce" else ["card mud", "pig", "fx splash"])


def test_a_card_that_is_still_on_its_way_from_the_pile_answers_a_tap_on_its_place(phone):
    users = people(2)
    match = holding(Card.MUD, users=users)
    page = phone(
        match.get_absolute_url(), users[0], script=FROZEN_EFFECTS, reduced_motion="no-preference"
    )
    places = page.eval_on_selector_all("[data-card]", BOXES)
    make_move(page)
    step(match, idle_move(match))
    action(page, "exchange").tap()
    expect(page.locator(".shield")).to_have_count(0)

    for place in places:
        page.touchscreen.tap(place["x"] + place["width"] / 2, place["y"] + place["height"] / 2)

    expect(page.locator("[data-card][aria-pressed=true]")).to_have_count(3)


def test_your_turn_sounds_and_vibrates_until_muted_which_is_remembered(phone):
    users = people(2)
    match = dealt(*users)
    page = phone(match.get_absolute_url(), users[1], script=LISTENING)
    page.tap(".prompt")
    step(match, idle_move(match))
    expect(action(page, "exchange")).to_be_visible()
    assert set(page.evaluate("heard")) == {"note", "vibration"}

    with page.expect_response("**/switch/"):
        page.tap("#sound")
    page.reload()
    page.tap(".prompt")
    for _ in users:
        step(match, idle_move(match))
    expect(table(page)).to_have_attribute("data-move", "3")
    assert page.evaluate("heard") == []


def test_the_rules_and_all_the_moves_open_without_leaving_the_table(phone):
    match = dealt(*people(2))
    advance(match, 7)
    page = phone(match.get_absolute_url())
    page.tap("[data-opens=rules-sheet]")
    expect(page.locator("#guide .card")).to_have_count(7)
    page.keyboard.press("Escape")
    expect(page.locator("[data-opens=rules-sheet]")).to_be_focused()
    page.tap("[data-opens=moves-sheet]")
    expect(page.locator("#moves li")).to_have_count(7)
    advance(match, 1)
    expect(page.locator("#moves li")).to_have_count(8)


def test_a_tap_on_the_discard_pile_shows_what_is_in_it(phone):
    users = people(2)
    match = holding(Card.MUD, Card.MUD, Card.RAIN, users=users)
    step(match, Exchange((Card.RAIN, Card.MUD, Card.MUD)))
    page = phone(match.get_absolute_url(), users[1], language="en")
    page.tap(".discard")
    expect(page.locator(".discards b")).to_have_text(["2", "1"])
    names = [one.get_attribute("aria-label") for one in page.locator(".discards .card").all()]
    assert names == ["Mud bath", "Rain"]


@pytest.mark.parametrize("size", [(360, 640), (1280, 720)])
def test_at_a_table_of_three_everyday_names_are_not_cut_short(phone, size):
    user = person()
    match = tables.play_bot(user=user, level=Level.EXPERT, size=3, ruleset=CLASSIC)
    viewport = dict(zip(("width", "height"), size, strict=True))
    page = phone(match.get_absolute_url(), user, language="en", viewport=viewport)
    page.evaluate("document.fonts.ready")
    cut_short = "names => names.map(name => name.scrollWidth > name.clientWidth)"
    assert page.eval_on_selector_all(".seat bdi", cut_short) == [False] * 3


def test_an_update_steals_neither_focus_nor_a_selection_nor_half_typed_text(phone):
    users = people(3)
    match = holding(Card.MUD, users=users)
    page = phone(match.get_absolute_url(), users[0])
    card(page, "mud").press("Enter")
    leaving.resign(match_id=match.pk, user=users[2])
    expect(page.locator("[data-seat='2']")).to_contain_text("ترک کرد")
    expect(card(page, "mud")).to_have_attribute("aria-pressed", "true")
    expect(page.locator("[data-pig='0-0'][data-playable]")).to_be_focused()

    page.tap("[data-opens=chat-sheet]")
    page.fill("#message", "سلام به")
    for number, focused in enumerate(["#message", "#composer button"], start=1):
        page.focus(focused)
        chat.say_phrase(place=match, user=users[1], phrase=["hello", "luck"][number - 1])
        expect(page.locator("#chat li")).to_have_count(number)
        expect(page.locator(focused)).to_be_focused()
        expect(page.locator("#message")).to_have_value("سلام به")
    page.press("#message", "Enter")
    expect(page.locator("#chat li").last).to_contain_text("سلام به")
    expect(page.locator("#message")).to_have_value("")


def test_a_whole_match_can_be_played_by_keyboard_alone(phone):
    page = phone("/", has_touch=False, is_mobile=False)

    def tab_to_and_press(element):
        expect(element).to_be_visible()
        for _ in range(60):
            if element.evaluate("element => element === document.activeElement"):
                return page.keyboard.press("Enter")
            page.keyboard.press("Tab")
        raise AssertionError(f"Tab never reached {element}")

    tab_to_and_press(action(page, "play-bot"))
    expect(table(page)).to_be_visible()
    play(page, press=tab_to_and_press)
    expect(page.locator("#announcer")).to_contain_text("برد")
    tab_to_and_press(action(page, "rematch"))
    expect(table(page)).to_have_attribute("data-state", "playing")
