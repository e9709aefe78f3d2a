"""Several people on one phone."""

import pytest
from playwright.sync_api import expect

from games.matches import tables
from games.models import Match
from games.rules import CLASSIC
from games.table.words import CARD_NAMES
from tests.browser.axe import violations
from tests.browser.playing import HURRIED, action, hand_on, has_turn, is_over, make_move, moves_made
from tests.matches import dealt, now_at, people, person
from tests.servers import eventually

FAMILY = ["بابا", "نیلو", "مادربزرگ"]
NO_SOCKETS = "window.WebSocket = undefined"


def is_covered(page):
    return action(page, "reveal").is_visible()


def reveal(page, match):
    """Lift the cover, and check that it named the seat on turn and hid that seat's hand."""
    page.wait_for_load_state()
    snapshot = now_at(match)
    turn = snapshot.view(None).turn
    assert hand_on(page) == []
    assert snapshot.seats[turn].chosen_name in action(page, "reveal").inner_text()
    action(page, "reveal").tap()
    expect(page.locator("[data-card]")).to_have_count(3)
    hand = snapshot.view(turn).hand
    assert hand_on(page) == list(hand)
    assert page.locator("[data-card]").all_inner_texts() == [CARD_NAMES[card] for card in hand]


def play_out(match, *pages):
    def awaited():
        return next((p for p in pages if is_covered(p) or has_turn(p) or is_over(p)), None)

    while not is_over(page := eventually(awaited, 60)):
        if is_covered(page):
            reveal(page, match)
        make_move(page)


def test_three_people_play_to_a_win_and_have_a_rematch(phone):
    page = phone("/", script=HURRIED)
    action(page, "one-phone").tap()
    page.wait_for_url("**/play/phone/")
    for field, name in zip(page.locator("[name=name]").all(), FAMILY, strict=False):
        field.fill(name)
    assert violations(page) == []
    page.tap("#one-phone [type=submit]")
    expect(action(page, "reveal")).to_be_enabled()
    assert violations(page) == []

    play_out(match := Match.objects.get(), page)

    expect(page.locator("#result h2")).to_contain_text(match.seats.get(place=1).name)
    action(page, "rematch").tap()
    expect(action(page, "reveal")).to_be_visible()
    page.goto("/play/phone/")
    assert [field.input_value() for field in page.locator("[name=name]").all()[:3]] == FAMILY


def test_two_on_one_phone_play_someone_elsewhere_and_a_bot(phone):
    sara, nima = people(2)
    match = tables.open_table(host=sara, size=4, public=False, clock=None, ruleset=CLASSIC)
    home = phone(match.get_absolute_url(), sara, script=HURRIED)
    action(home, "add-companion").tap()
    home.fill("#add-companion [name=name]", "نیلو")
    home.tap("#add-companion [type=submit]")
    away = phone(match.get_absolute_url(), nima)
    expect(away.locator("[data-seat='1']")).to_contain_text(f"روی گوشی {sara.name}")
    action(away, "join").tap()
    expect(home.locator("[data-seat]")).to_have_count(3)
    home.tap("[name=level][value=easy]")
    expect(home.locator("[data-seat]")).to_have_count(4)
    action(home, "start").tap()

    marked = away.locator(".seat:has(.shared)")
    expect(marked).to_have_count(2)
    assert {seat.get_attribute("data-seat") for seat in marked.all()} == {"0", "1"}
    assert len(hand_on(away)) == 3
    play_out(match, home, away)

    assert now_at(match).match.end_reason == "won"
    for page in (home, away):
        expect(page.locator("#result li")).to_have_count(4)


@pytest.mark.parametrize("script", [None, NO_SOCKETS], ids=["socket", "polling"])
def test_a_hand_is_covered_again_by_a_move_a_reload_back_and_putting_the_phone_down(phone, script):
    match = dealt(sara := person(), companions=["Nilu"])
    page = phone(match.get_absolute_url(), sara, script=script)

    def go_away_and_back():
        page.goto("/rules/")
        page.go_back()

    def put_down():
        page.evaluate("""() => {
          Object.defineProperty(document, "hidden", { value: true, configurable: true });
          document.dispatchEvent(new Event("visibilitychange"));
          delete document.hidden;
        }""")

    for interrupt in (page.reload, go_away_and_back, put_down, lambda: make_move(page)):
        reveal(page, match)
        interrupt()
        expect(action(page, "reveal")).to_be_visible()
    reveal(page, match)
    assert moves_made(page) == 1


def test_a_tap_that_meets_a_new_cover_does_not_lift_it(phone):
    match = dealt(sara := person(), companions=["Nilu"])
    page = phone(match.get_absolute_url(), sara)
    reveal(page, match)
    page.evaluate("""() => {
      document.addEventListener("htmx:beforeRequest", ({ detail }) => {
        window.asked ||= detail.pathInfo.requestPath.endsWith("/hand/");
      });
      document.addEventListener("fragment:after", () => {
        document.querySelector("[data-action=reveal]")?.click();
      });
    }""")

    make_move(page)

    expect(action(page, "reveal")).to_be_enabled()
    assert not page.evaluate("window.asked")


def test_the_hand_goes_at_the_tap_even_if_the_move_is_never_answered(phone):
    match = dealt(sara := person(), companions=["Nilu"])
    page = phone(match.get_absolute_url(), sara, script=NO_SOCKETS, rough=True)
    reveal(page, match)
    page.route("**/move/", lambda route: route.abort())

    action(page, "exchange").tap()
    page.locator("[data-card]").first.tap()
    action(page, "confirm").tap()

    assert page.locator("[data-card]:visible").count() == 0
    expect(action(page, "reveal")).to_be_visible()
    reveal(page, match)
    expect(action(page, "exchange")).to_be_visible()


def test_the_cover_works_by_keyboard(phone):
    match = dealt(sara := person(), companions=["Nilu"])
    page = phone(match.get_absolute_url(), sara, has_touch=False, is_mobile=False)
    expect(action(page, "reveal")).to_be_enabled()

    action(page, "reveal").press("Enter")
    expect(page.locator("[data-card]").first).to_be_focused()
    make_move(page, press=lambda element: element.press("Enter"))

    expect(action(page, "reveal")).to_be_enabled()
    page.keyboard.press("Tab")
    expect(action(page, "reveal")).to_be_focused()
    expect(action(page, "reveal")).to_contain_text("Nilu")


def test_the_mark_offline_waits_also_with_reduced_motion(phone):
    """Until its socket opens, a page counts its own phone as away."""
    sara = person()
    match = tables.play_on_one_phone(user=sara, names=FAMILY, ruleset=CLASSIC)
    page = phone(match.get_absolute_url(), sara, reduced_motion="reduce")

    expect(page.locator("[data-seat='1'] .away")).to_have_css("animation-duration", "3s")


def test_the_reactions_leave_the_cover_clear_on_a_small_phone(phone):
    sara, nima = people(2)
    match = dealt(sara, nima, companions=["Nilu"], bots=3)
    page = phone(match.get_absolute_url(), sara, viewport={"width": 320, "height": 568})

    reactions = page.locator("#quick-reactions").bounding_box()

    assert page.locator(".cover").bounding_box()["x"] >= reactions["x"] + reactions["width"]
