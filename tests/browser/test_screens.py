"""The table on small phones, on big screens, and with large text."""

import pytest
from playwright.sync_api import expect

from accounts.services import create_guest
from games.chat import services as chat
from tests.browser.axe import violations
from tests.browser.playing import action, make_move, table
from tests.browser.sight import out_of_sight, screens
from tests.finished import reviewed
from tests.friends import befriend, invited_to_a_room
from tests.matches import advance, dealt, people, person, play_out, quick
from tests.servers import eventually

LAPTOP = {"viewport": {"width": 1366, "height": 768}, "is_mobile": False}

SMALLEST_TEXT = """() => Math.min(...[...document.body.querySelectorAll("*")]
    .filter((element) => element.checkVisibility() && !element.closest(".unseen"))
    .filter((element) => [...element.childNodes].some((node) => node.data?.trim()))
    .map((element) => parseFloat(getComputedStyle(element).fontSize)))"""


def font_size(page, selector):
    return page.locator(selector).first.evaluate("e => parseFloat(getComputedStyle(e).fontSize)")


@pytest.mark.parametrize("language", ["fa", "en"])
@pytest.mark.parametrize("size", [2, 6])
def test_play_and_its_result_have_readable_text_and_buttons_in_view(phone, size, language):
    users = [create_guest(name="بابابزرگ مهربان"), *people(size - 1)]
    match = dealt(*users, clock=60)
    advance(match, 4 * size)
    page = phone(match.get_absolute_url(), users[0], language=language)
    for screen in screens(page):
        assert out_of_sight(page, ".bar > button") == [], screen
        assert page.evaluate(SMALLEST_TEXT) >= 13, screen

    page.goto("about:blank")
    reviewed(play_out(match))
    page.goto(match.get_absolute_url())
    expect(page.locator("#verdict")).not_to_be_empty()
    for screen in screens(page):
        assert out_of_sight(page, "#result .button, #outcome") == [], screen
        assert page.evaluate(SMALLEST_TEXT) >= 13, screen


def test_the_sheets_have_no_small_text_and_the_seal_is_behind_a_question(phone):
    users = people(2)
    match = dealt(*users)
    advance(match, 4)
    chat.say_phrase(place=match, user=users[1], phrase="hello")
    page = phone(match.get_absolute_url(), users[0], language="en")
    for sheet in ("rules", "moves", "chat", "menu"):
        page.keyboard.press("Escape")
        page.tap(f"[data-opens={sheet}-sheet]")
        expect(page.locator(f"#{sheet}-sheet li").first).to_be_visible()
        assert page.evaluate(SMALLEST_TEXT) >= 13, sheet
    expect(page.locator("#seed-hash")).to_be_hidden()
    page.get_by_text("Is the deal fair?").tap()
    expect(page.get_by_text(match.seed_hash)).to_be_visible()
    assert page.evaluate(SMALLEST_TEXT) >= 13


def test_a_wide_screen_keeps_the_moves_and_the_chat_beside_the_table(phone):
    users = people(2)
    match = dealt(*users)
    advance(match, 8)
    page, asked = phone(match.get_absolute_url(), users[0], **LAPTOP), []
    expect(page.locator(".beside .moves li")).to_have_count(8)
    page.on("request", lambda request: asked.append(request.url))
    make_move(page)
    expect(page.locator(".beside .moves li")).to_have_count(9)
    assert [url for url in asked if url.endswith("/moves/")] == []

    page.fill("#message", "سلام به همه")
    page.press("#message", "Enter")
    expect(page.locator(".beside #chat li")).to_contain_text("سلام به همه")
    assert out_of_sight(page, "#table button, #message") == []
    assert violations(page) == []

    page.set_viewport_size({"width": 360, "height": 640})
    page.tap("[data-opens=chat-sheet]")
    expect(page.locator("#chat-sheet #chat li")).to_be_visible()


def test_a_television_can_be_read_from_a_sofa(phone):
    match = dealt(*people(6))
    advance(match, 3)
    page = phone(match.get_absolute_url(), viewport={"width": 1920, "height": 1080})
    assert page.evaluate(SMALLEST_TEXT) >= 19
    assert min(font_size(page, ".seat bdi"), font_size(page, ".prompt")) >= 26
    assert page.locator(".pig").first.bounding_box()["width"] >= 130
    assert out_of_sight(page, "#table .pig") == []
    field, piles = (page.locator(part).bounding_box() for part in (".seats", ".centre"))
    for start, length in (("x", "width"), ("y", "height")):
        middle = pytest.approx(field[start] + field[length] / 2, abs=20)
        assert piles[start] + piles[length] / 2 == middle


@pytest.mark.parametrize("size", [2, 6])
def test_a_guest_makes_text_and_cards_large_from_the_table(phone, size):
    guest = create_guest(name="مامان‌بزرگ")
    page = phone(dealt(guest, *people(size - 1)).get_absolute_url(), guest)

    def sizes():
        return page.evaluate(SMALLEST_TEXT), page.locator("[data-card]").first.bounding_box()

    text, card = sizes()
    page.tap("[data-opens=menu-sheet]")
    page.tap("[name=text_size]")
    expect(page.locator("#menu-sheet")).to_be_hidden()
    page.wait_for_load_state()
    large_text, large_card = sizes()
    assert large_text >= text * 1.15
    assert large_card["width"] >= card["width"] * 1.15
    for screen in screens(page):
        assert out_of_sight(page, ".bar > button") == [], screen


def test_the_browsers_own_text_size_is_followed(phone):
    users = people(2)
    page = phone(dealt(*users).get_absolute_url(), users[0])
    usual = font_size(page, ".seat bdi")
    browser = page.context.new_cdp_session(page)
    browser.send("Page.setFontSizes", {"fontSizes": {"standard": 20}})
    page.reload()
    assert font_size(page, ".seat bdi") == pytest.approx(usual * 1.25)
    assert out_of_sight(page, "#table button") == []


def test_a_reaction_takes_one_tap_and_covers_no_pig(phone):
    users = people(2)
    match = dealt(*users)
    page, other = (phone(match.get_absolute_url(), user) for user in users)
    other.evaluate("""() => new MutationObserver(([{ addedNodes: [shown] }]) => {
        window.reaction ??= shown.getBoundingClientRect().toJSON();
    }).observe(document.querySelector(".effects"), { childList: true })""")
    page.tap("#quick-reactions .laugh")
    reaction = eventually(lambda: other.evaluate("window.reaction"))
    seat, pig = (other.locator(f"[data-seat='0']{part}") for part in ("", " .pig"))
    assert seat.bounding_box()["y"] < reaction["bottom"] <= pig.first.bounding_box()["y"] + 1


def test_a_rated_table_shows_ratings_and_seconds(phone):
    sara, nima = person("sara"), person("nima")
    sara.ratings.create(points=1620, matches=30)
    match = quick(sara, nima)
    page = phone(match.get_absolute_url(), language="en")
    for moves in range(2):
        expect(table(page)).to_have_attribute("data-move", str(moves))
        expect(page.locator(".seat", has_text="sara").locator(".rating")).to_have_text(
            "Rating 1620"
        )
        expect(page.locator(".seat", has_text="nima").locator(".rating")).to_contain_text("1500?")
        expect(page.locator(".clock")).to_have_attribute("data-unit", "sec")
        assert 0 < int(page.get_attribute(".seat.turn", "data-seconds")) <= 30
        advance(match, 1)


def test_the_result_links_shares_and_keeps_the_reviews_line(phone, server):
    sara, nima = person("sara"), person("nima")
    match = play_out(dealt(sara, nima))
    reviewed(match)
    sharing = "navigator.share = async (what) => { window.shared = what.url; }"
    page = phone(match.get_absolute_url(), sara, language="en", script=sharing, **LAPTOP)
    expect(page.locator("#verdict")).to_contain_text("Your cards were")
    assert violations(page) == []
    page.tap("#result [data-share]")
    assert page.evaluate("shared") == f"{server.url}/m/{match.code}/replay/"

    page.route("**/verdict/", lambda route: None)
    action(phone(match.get_absolute_url(), nima), "rematch").tap()
    expect(page.locator("#result")).to_contain_text("wants a rematch")
    expect(page.locator("#verdict")).to_contain_text("Your cards were")
    page.locator("#result").get_by_role("button", name="nima").tap()
    page.locator("#people-sheet").get_by_role("link", name="nima").tap()
    expect(page).to_have_url("/players/nima/")


def test_forced_dark_mode_leaves_the_light_theme_as_it_is(phone, server):
    users = people(2)
    page = phone(None, users[0], color_scheme="dark")
    page.context.add_cookies([{"name": "theme", "value": "light", "url": server.url}])
    browser = page.context.new_cdp_session(page)
    browser.send("Emulation.setAutoDarkModeOverride", {"enabled": True})
    page.goto(dealt(*users).get_absolute_url())

    # Chromium repaints colours without changing their computed values, except for system colours.
    page.locator("[data-card]").first.evaluate("card => card.style.backgroundColor = 'Canvas'")
    expect(page.locator("[data-card]").first).to_have_css("background-color", "rgb(255, 255, 255)")


def test_the_notice_of_a_lost_connection_covers_no_seat(phone):
    users = people(6)
    page = phone(dealt(*users).get_absolute_url(), users[0], rough=True)
    page.context.set_offline(True)
    expect(page.locator("#offline")).to_be_visible()
    for screen in screens(page):
        assert out_of_sight(page, ".seat :is(bdi, .face, .pig)") == [], screen


def test_the_pigs_keep_their_size_through_a_turn_and_get_back_what_a_banner_took(phone):
    sara, *others = people(6)
    match = dealt(sara, *others)
    advance(match, 6)
    page = phone(match.get_absolute_url(), sara, viewport={"width": 768, "height": 900})
    assert out_of_sight(page, "#table .pig") == []
    pig = page.locator("[data-pig]").first
    usual = pig.evaluate("pig => getComputedStyle(pig).width")

    make_move(page)
    expect(pig).to_have_css("width", usual)
    invited_to_a_room(befriend(sara), sara)
    expect(pig).not_to_have_css("width", usual)
    assert out_of_sight(page, "#table :is(.pig, .card)") == []
    action(page, "decline").tap()
    expect(pig).to_have_css("width", usual)


def test_a_laptop_shows_a_reviews_graph_with_its_table(phone):
    match = play_out(dealt(*people(6)))
    reviewed(match)
    page = phone(f"/m/{match.code}/review/?move=12", **LAPTOP)
    assert out_of_sight(page, "#table :is(.pig, .card), .legend bdi") == []
