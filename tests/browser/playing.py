"""Playing as a person would, through the page's public hooks."""

from playwright.sync_api import expect

from tests.matches import PASSWORD
from tests.servers import eventually

PREFERENCE = ["bird", "beauty", "mud", "door", "barn", "wash", "rod", "lightning", "rain", "dash"]
SETBACKS = {"wash", "lightning", "rain", "dash"}
FULL_TURNS = 12  # After so many, people who play each other avoid those cards, to finish sooner.
# The cover unlocks by this clock, so a whole match need not wait at every turn.
HURRIED = """
const [now, later] = [performance.now.bind(performance), setTimeout];
let skipped = 0;
performance.now = () => now() + skipped;
window.setTimeout = (task, delay) => {
  if (task.name !== "lockBriefly") return later(task, delay);
  skipped += delay;
  return later(task);
};
"""


def table(page):
    return page.locator("[data-table]")


def action(page, name):
    return page.locator(f"[data-action={name}]")


def moves_made(page):
    return int(table(page).get_attribute("data-move"))


def hand_on(page):
    return page.eval_on_selector_all("[data-card]", "all => all.map(card => card.dataset.card)")


def is_over(page):
    return table(page).get_attribute("data-state") == "finished"


def has_turn(page):
    return action(page, "exchange").is_visible()


def tap(element):
    element.tap()


def make_move(page, press=tap, without=()):
    """Play the best card that fits, or exchange the whole hand."""
    page.wait_for_load_state()  # The hand shows before the scripts that work it have come.
    before = moves_made(page)
    playable = page.eval_on_selector_all(
        "[data-card][data-playable]", "cards => cards.map(card => card.dataset.card)"
    )
    if playable := [card for card in playable if card not in without]:
        press(page.locator(f"[data-card={min(playable, key=PREFERENCE.index)}]").first)
        if (pigs := page.locator("[data-pig][data-playable]")).count():
            press(pigs.first)
    else:
        press(action(page, "exchange"))
        for card in page.locator("[data-card]").all():
            press(card)
    # Only an exchange, a card that needs no pig, and a move with a warning ask for it.
    if action(page, "confirm").is_visible():
        press(action(page, "confirm"))
    expect(table(page)).not_to_have_attribute("data-move", str(before))


def play(*pages, press=tap, turns=None):
    """Take turns on these pages until the match is over, or that many turns have been taken."""
    taken = 0
    while taken != turns:
        page = eventually(lambda: next((p for p in pages if has_turn(p) or is_over(p)), None), 60)
        if is_over(page):
            for page in pages:
                expect(table(page)).to_have_attribute("data-state", "finished")
            return
        make_move(page, press, without=SETBACKS if len(pages) > 1 and taken >= FULL_TURNS else ())
        taken += 1


def register(page, name):
    """Fill in the registration page, and go on past the recovery code, which is returned."""
    page.fill("[name=username]", name)
    page.fill("[name=password1]", PASSWORD)
    page.fill("[name=password2]", PASSWORD)
    page.click("main [type=submit]")
    code = page.inner_text("#recovery-code")
    page.click("#continue")
    return code
