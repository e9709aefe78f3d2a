from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from games.models import Match
from games.models.time_controls import DAY
from tests.browser.axe import violations
from tests.browser.playing import action, make_move, table
from tests.friends import befriend, invited_to_a_room, played, told
from tests.matches import dealt, people, person, waiting
from tests.rooms import gathered, guest
from tests.servers import eventually

NO_SOCKETS = "window.WebSocket = class { constructor() { throw new Error('Blocked'); } };"
COUNT_NOTES = """
    window.notes = 0;
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function (at) { window.notes += 1; start.call(this, at); };
"""


def from_a_quick_match_to_an_invited_table(sara, nima):
    for page in (sara, nima):
        action(page, "quick-match").tap()
    for page in (sara, nima):
        expect(table(page)).to_have_attribute("data-state", "playing", timeout=40_000)
    nima.tap("[data-opens=menu-sheet]")
    nima.tap("#resign summary")
    action(nima, "resign").tap()

    sara.tap("#result button.who")
    action(sara, "add-friend").tap()
    expect(nima.locator("#result")).to_contain_text("wants to be friends")
    nima.tap("#result button.who")
    action(nima, "accept").tap()
    expect(sara.locator("#people-at-table .tag")).to_have_text("friend")
    for page in (sara, nima):
        expect(page.locator("#people-at-table .button")).to_have_text(["Invite"])

    nima.goto(urljoin(nima.url, "/rules/"))
    nima.tap("h1")
    nima.evaluate("scrollTo(0, document.body.scrollHeight)")
    sara.goto(urljoin(sara.url, "/friends/"))
    expect(sara.locator("#friends")).to_contain_text("Nima")
    action(sara, "invite").tap()
    expect(sara.locator("#invited")).to_contain_text("no answer yet")

    expect(nima.locator(".call")).to_contain_text("invites you to play")
    expect(action(nima, "accept")).to_be_in_viewport()
    eventually(lambda: nima.evaluate("notes"))
    action(nima, "accept").tap()
    expect(sara.locator("#invited")).to_have_count(0)
    expect(nima.locator("#you-are-in")).to_be_visible()
    action(sara, "start").tap()

    for page in (sara, nima):
        expect(table(page)).to_have_attribute("data-state", "playing")
    match = Match.objects.playing().get()
    assert match.room.code in sara.url
    assert match.room.code in nima.url
    assert not match.rated
    first, second = (sara, nima) if match.first == 0 else (nima, sara)
    make_move(first)
    expect(table(second)).to_have_attribute("data-move", "1")


def test_from_a_quick_match_to_friends_to_an_invitation_to_a_dealt_table(phone):
    from_a_quick_match_to_an_invited_table(
        phone("/", person("Sara", language="en"), language="en"),
        phone("/", person("Nima", language="en"), language="en", script=COUNT_NOTES),
    )


@pytest.mark.cluster
def test_the_same_with_each_player_on_another_worker(phone, serve):
    other = serve()
    from_a_quick_match_to_an_invited_table(
        phone("/", person("Sara", language="en"), language="en"),
        phone(other.url, person("Nima", language="en"), language="en", script=COUNT_NOTES),
    )


def test_an_invitation_reaches_a_page_with_no_socket_and_the_host_sees_it_declined(phone):
    sara = person()
    nima = befriend(sara)
    nimas = phone("/leaderboard/", nima, script=NO_SOCKETS)
    saras = phone(waiting(sara, size=3).get_absolute_url(), sara, language="en")
    saras.tap("#invitable summary")
    action(saras, "invite").tap()
    expect(nimas.locator("#bell b")).to_have_text("۱")

    action(nimas, "decline").tap()

    expect(saras.locator("#invited .tag")).to_have_text("declined")
    expect(nimas.locator(".call")).to_have_count(0)


def test_an_invitation_at_a_table_takes_no_tap_at_first(phone):
    sara, nima = person(), person()
    page = phone(dealt(nima, person()).get_absolute_url(), nima)
    page.evaluate("""() => document.addEventListener("fragment:after", () => {
        const box = document.querySelector(".call [data-action=accept]")?.getBoundingClientRect();
        if (box) window.tapped ??= document.elementFromPoint(box.x + 9, box.y + 9).className;
    })""")
    invited_to_a_room(befriend(nima, sara), nima)

    expect(page.locator(".call")).to_be_visible()
    assert page.evaluate("tapped") == "shield"
    make_move(page)


@pytest.mark.parametrize("language", ["fa", "en"])
def test_the_bell_stays_beside_the_logo_on_the_narrowest_phone(phone, language):
    page = phone("/rules/", person(), language=language, viewport={"width": 320, "height": 568})
    page.evaluate("document.fonts.ready")
    for size in ("", "large"):
        page.evaluate("size => document.documentElement.className = size", size)
        logo, bell = (page.locator(part).bounding_box() for part in (".brand", "#bell"))
        assert bell["y"] < logo["y"] + logo["height"] / 2, size
        assert page.evaluate("document.documentElement.scrollWidth") == 320, size


def test_an_opponents_name_stays_on_one_line_in_large_text(phone):
    sara = person()
    played(sara, person("Nima"))
    page = phone("/friends/", sara)
    page.evaluate("document.documentElement.className = 'large'")
    assert page.locator("#recent-opponents bdi").evaluate("e => e.getClientRects().length") == 1


def test_an_invitation_and_the_top_bar_both_take_taps_on_a_phone_on_its_side(phone):
    nima = person()
    match = dealt(nima, person(), clock=DAY)
    invited_to_a_room(befriend(nima), nima)
    page = phone(match.get_absolute_url(), nima, viewport={"width": 568, "height": 320})

    page.locator("[data-opens=rules-sheet]").tap(trial=True)
    page.locator(".call [data-action=decline]").tap()
    expect(page.locator(".call")).to_have_count(0)


def test_a_larger_tables_result_asks_and_invites_from_a_sheet(phone):
    sara, nima, _ = users = people(3)
    page = phone(played(*users).get_absolute_url(), sara, language="en")
    page.locator("#result").get_by_role("button", name=nima.username).tap()
    row = page.locator("#people-at-table li", has_text=nima.username)
    action(row, "add-friend").tap()
    expect(row).to_contain_text("request sent")
    assert violations(page) == []
    action(row, "invite").tap()
    expect(page.locator("#invited")).to_contain_text(nima.username)
    assert violations(page) == []
    assert sorted(told(nima)) == ["friend_request", "invitation"]


def test_from_a_room_a_friend_is_invited_and_a_slow_match_is_begun(phone):
    sara, kian = person("Sara"), guest("Kian")
    nima, room = befriend(sara, person("Nima")), gathered(sara, kian, present=False)
    saras = phone(room.get_absolute_url(), sara, language="en")
    nimas = phone("/inbox/", nima, language="en")
    saras.tap("#slow-match summary")
    saras.get_by_role("checkbox", name="Kian").check()
    saras.get_by_label("3 days a move").check()

    saras.tap("#invitable summary")
    action(saras, "invite").tap()
    expect(nimas.locator("#lines")).to_contain_text("No clock")
    saras.tap("#change-rules summary")
    saras.select_option("#clock", "15")
    expect(nimas.locator("#lines")).to_contain_text("15 seconds a move")
    assert violations(saras) == []
    action(nimas, "accept").tap()
    expect(saras.get_by_role("checkbox", name="Nima")).to_be_visible()

    action(saras, "slow-match").tap()  # The choices have outlasted the page's updates.
    expect(saras.locator("#invited")).to_contain_text("Kian")
    assert Match.objects.values_list("size", "clock").get() == (2, 3 * DAY)
