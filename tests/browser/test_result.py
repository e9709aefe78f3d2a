from playwright.sync_api import expect

from accounts.services import create_guest
from tests.browser.playing import action
from tests.browser.test_accessibility import faults_on
from tests.climbing import beat_bot
from tests.matches import dealt, people

NOTES_CONFETTI = """
new MutationObserver(() => { window.cheered ||= Boolean(document.querySelector(".confetti")); })
  .observe(document, { childList: true, subtree: true });
"""


def test_only_the_winner_gets_confetti(phone):
    users = people(2)
    path = dealt(*users).get_absolute_url()
    loser, winner = (
        phone(path, user, script=NOTES_CONFETTI, reduced_motion="no-preference") for user in users
    )
    loser.tap("[data-opens=menu-sheet]")
    loser.tap("#resign summary")
    action(loser, "resign").tap()

    expect(loser.locator("#kind-word")).to_be_visible()
    expect(winner.locator("#outcome.won")).to_be_visible()
    assert [page.evaluate("window.cheered") for page in (loser, winner)] == [False, True]


def test_a_guest_names_themselves_by_keyboard_after_their_first_win(phone):
    guest = create_guest(avatar="hen")
    page = phone(beat_bot(guest).get_absolute_url(), guest, language="en")
    with page.expect_navigation():
        page.press("#who-are-you", "Enter")
    assert list(faults_on(page)) == []

    page.fill("[name=name]", "Pip")
    for key in ("Tab", "ArrowRight", "Tab", "Enter"):
        page.keyboard.press(key)

    expect(page.locator("#result li:has(.face.duck)")).to_contain_text("Pip")
    expect(page.locator("#who-are-you")).to_have_count(0)
