from datetime import timedelta
from zoneinfo import ZoneInfo

from django.db.models import F
from playwright.sync_api import expect

from accounts.services import create_guest
from games.models import Match
from games.models.time_controls import DAY
from games.rules import PRETTY
from tests.browser.axe import violations
from tests.browser.playing import action, make_move, table
from tests.friends import befriend
from tests.matches import advance, dealt, now_at, people, person

RECORD_MOVES = """
  window.shown = [];
  document.addEventListener("fragment:after", ({ target }) => {
    const { move } = target.dataset;
    if (move && shown.at(-1) !== move) shown.push(move);
  });
"""
HOLD_THE_FIRST_TABLE = """
  const later = setTimeout;
  window.setTimeout = (task, delay) => (String(task).includes("showEach") ? 0 : later(task, delay));
  const note = ({ detail }) => (window.latest = detail.dataset.move ?? window.latest);
  addEventListener("fragment:before", note, true);
"""
SET_HIDDEN = """hidden => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


def let_pass(match, **duration):
    """Move the match's clock. The server would take a jump of its own for an outage."""
    Match.objects.filter(pk=match.pk).update(
        turn_started_at=F("turn_started_at") - timedelta(**duration),
        deadline=F("deadline") - timedelta(**duration),
        version=F("version") + 1,
    )


def expect_lines(inbox, *kinds):
    expect(inbox.locator("[data-kind]")).to_have_count(len(kinds))
    for kind in kinds:
        expect(inbox.locator(f"[data-kind={kind}]")).to_be_visible()


def test_a_slow_match_from_its_table_through_timeouts_to_the_result(phone):
    sara = person("sara")
    befriend(sara, kian := create_guest(name="Kian"))
    host = phone("/friends/", sara, language="en")
    host.get_by_label("A slow match with").tap()
    host.get_by_label("1 day a move").check()
    action(host, "slow-match").tap()
    action(host, "youngest").tap()
    expect(action(host, "youngest")).to_have_attribute("aria-pressed", "true")
    match = Match.objects.get()
    host.goto("/inbox/")

    guest = phone("/inbox/", kian, language="en", timezone_id="America/Toronto")
    action(guest, "accept").tap()
    expect_lines(host, "ready_to_deal")
    action(guest, "start").tap()
    expect(table(guest)).to_have_attribute("data-state", "playing")
    expect(guest.locator("#presence")).to_have_attribute("data-away", "")
    guest.goto("/inbox/")

    expect_lines(host, "your_turn")
    expect_lines(guest)
    host.tap("[data-kind] a")
    make_move(host)
    host.goto("/inbox/")
    expect_lines(host)
    expect_lines(guest, "your_turn")
    ends_at = now_at(match).match.turn_ends_at.astimezone(ZoneInfo("America/Toronto"))
    expect(guest.locator("[data-kind]")).to_contain_text(f"{ends_at:%H:%M}.")

    let_pass(match, hours=19)
    expect_lines(guest, "time_short")
    let_pass(match, hours=5)
    expect_lines(guest)
    expect_lines(host, "your_turn")
    assert now_at(match).moved_by == ("", "clock")

    for warning in ("A bot made your last move", "you leave the match"):
        advance(match, 1)
        expect_lines(host)
        expect(guest.locator("[data-kind=your_turn]")).to_contain_text(warning)
        let_pass(match, days=1)
        expect(host.locator("[data-kind]")).to_have_count(1)
    expect(host.locator("[data-kind=slow_result]")).to_contain_text("You won")
    expect(guest.locator("[data-kind=slow_result]")).to_contain_text("You lost")
    guest.tap("[data-kind] a")
    expect(guest.locator("#result")).to_contain_text("Ran out of time")


def test_missed_moves_are_played_out_once_and_a_move_offers_the_next_match(phone):
    sara = person()
    match, other = dealt(sara, *people(2), clock=DAY), dealt(sara, person(), clock=3 * DAY)
    advance(match, 3)
    polling = RECORD_MOVES + "delete window.WebSocket;"
    page = phone(match.get_absolute_url(), sara, script=polling, reduced_motion="no-preference")
    page.wait_for_function("() => shown.at(-1) === '3'")
    assert page.evaluate("shown") == ["1", "2", "3"]

    page.reload()
    make_move(page)
    assert set(page.evaluate("shown")) <= {"3", "4"}
    page.tap("#next-match")
    expect(page).to_have_url(other.get_absolute_url())


def test_a_pretty_match_plays_out_its_missed_moves_too(phone):
    match = dealt(sara := person(), *people(2), clock=DAY, ruleset=PRETTY)
    while match.move_count < 3 or now_at(match).view(None).turn != 0:
        advance(match, 1)
        match.refresh_from_db()

    page = phone(match.get_absolute_url(), sara, script=RECORD_MOVES)

    page.wait_for_function(f"() => shown.length > 2 && shown.at(-1) === '{match.move_count}'")
    make_move(page)


def test_a_move_that_comes_while_catching_up_waits_and_a_tap_skips_to_it(phone):
    sara = person()
    match = dealt(sara, *people(2), clock=DAY)
    advance(match, 2)
    page = phone(match.get_absolute_url(), sara, script=HOLD_THE_FIRST_TABLE)
    expect(action(page, "skip")).to_be_visible()
    assert violations(page) == []
    advance(match, 1)
    page.wait_for_function("() => window.latest === '3'")
    expect(table(page)).to_have_attribute("data-move", "1")
    action(page, "skip").tap()
    expect(table(page)).to_have_attribute("data-move", "3")
    make_move(page)


def test_a_hidden_tab_catches_up_when_it_is_shown_again(phone):
    sara = person()
    match = dealt(sara, *people(2), clock=DAY)
    page = phone(match.get_absolute_url(), sara, script=RECORD_MOVES)
    make_move(page)
    page.evaluate(SET_HIDDEN, True)
    advance(match, 2)
    expect(table(page)).to_have_attribute("data-move", "3")
    page.evaluate("shown.length = 0")
    page.evaluate(SET_HIDDEN, False)
    page.wait_for_function("() => shown.join().endsWith('1,2,3')")
