"""A family's evening in a room, through the page's public hooks."""

import struct
from collections import Counter

import pytest
from playwright.sync_api import expect

from games.models import Match, Room, Worker
from games.rooms import hosting, set_up
from tests.browser.axe import violations
from tests.browser.playing import action, play, table
from tests.matches import as_user, now_at, on_turn, people, person, play_out, race
from tests.rooms import deal, fresh, gathered, grow_older, guest, lose, roster
from tests.servers import eventually

HIDE = """hidden => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


@pytest.fixture
def server(serve, request):
    if request.node.get_closest_marker("cluster"):
        started = serve("--workers", "2")
        eventually(lambda: Worker.objects.count() == 2, 60)
        return started
    return serve()


@pytest.fixture
def visit(phone, request):
    """Like `phone`, in English. With the parameter "no sockets", WebSockets are blocked."""

    def open_page(path, user=None, **options):
        page = phone(None, user, language="en", rough=True, **options)
        if getattr(request, "param", "") == "no sockets":
            page.route_web_socket("**", lambda socket: socket.close())
        page.goto(path)
        return page

    return open_page


def sit_down(page, name):
    page.fill("[name=name]", name)
    action(page, "join").tap()
    expect(page.locator("#guest-name")).to_have_count(0)
    return page


def see_game(number, *pages):
    match = eventually(lambda: Room.objects.filter(games=number).first()).match
    for page in pages:
        expect(page.locator("#live")).to_have_attribute("data-match-url", f"/m/{match.code}/")
    return match


def finish(match, *pages):
    """The moves are made here and not on the pages, which must follow."""
    (outcome,) = race(
        lambda: play_out(match)
    )  # Its own thread has no event loop, so can use Redis.
    assert outcome.is_finished
    for page in pages:
        expect(page.locator("#result")).to_be_visible()
        # Badges can move the buttons as they arrive, and a tap at that moment is ignored.
        expect(page.locator("#badges[data-placeholder]")).to_have_count(0)


@pytest.mark.timeout(400)
@pytest.mark.parametrize(
    "visit",
    [
        pytest.param("sockets", marks=pytest.mark.sqlite),
        pytest.param("no sockets", marks=pytest.mark.sqlite),
        pytest.param("two workers", marks=pytest.mark.cluster),
    ],
    indirect=True,
)
def test_an_evening_from_one_link(visit, client):
    mum = visit("/")
    action(mum, "play-friends").tap()
    link = sit_down(mum, "Mum").inner_text("#link")
    sara, nima = (sit_down(visit(link), name) for name in ("Sara", "Nima"))
    mum.tap("#change-target summary")
    mum.check("[name=target][value='2']")
    expect(sara.locator("#terms")).to_contain_text("First to 2")
    expect(action(mum, "start")).to_have_text("Deal for 3 players")
    action(mum, "start").tap()
    first = see_game(1, mum, sara, nima)
    play(mum, sara, nima, turns=3)

    uncle = visit(link)  # He comes during the first game.
    expect(table(uncle)).to_have_attribute("data-state", "playing")
    expect(sit_down(uncle, "Uncle").locator("#next-game")).to_be_visible()
    expect(mum.locator("#chat")).to_contain_text("Uncle has come into the room")
    finish(first, mum, sara, nima, uncle)

    for page in (mum, sara, nima):
        action(page, "rematch").tap()
    second = see_game(2, mum, sara, nima, uncle)
    expect(uncle.locator("[data-card]")).to_have_count(3)

    nima.goto("about:blank")  # He changes browser.
    nima = visit(link)
    nima.tap("#reclaim summary")
    nima.get_by_role("button", name="I am Nima").tap()
    mum.tap("#seat-requests")
    action(mum, "accept").tap()
    expect(nima.locator("[data-card]")).to_have_count(3)
    play(mum, sara, nima, uncle, turns=4)
    finish(second, mum, sara, nima, uncle)

    mum.goto("about:blank")  # The host leaves.
    others, games = (sara, nima, uncle), 2
    sara.tap("#tally")
    sara.tap("#change-target summary")
    sara.check("[name=target][value='3']")
    expect(nima.locator("#terms")).to_contain_text("First to 3")
    sara.keyboard.press("Escape")
    while max(wins_in_the_records(client).values()) < 3:
        for page in others:
            action(page, "rematch").tap()
        match = see_game(games := games + 1, *others)
        assert match.size == 3
        finish(match, *others)

    recorded = wins_in_the_records(client)
    for page in others:
        expect(page.locator("#podium [data-step='1']")).to_contain_text(
            recorded.most_common(1)[0][0]
        )
        on_podium, listed = wins_shown(page, "#podium p"), wins_shown(page, "#score li")
        assert on_podium == {name: recorded[name] for name in on_podium}
        assert listed == {name: recorded[name] for name in ("Mum", "Sara", "Nima", "Uncle")}
        assert page.url == link


def wins_in_the_records(client):
    wins = Counter()
    for match in Match.objects.all():
        record = client.get(f"/m/{match.code}/record.json").json()
        wins[record["players"][record["ended"]["places"].index(1)]["name"]] += 1
    return wins


def wins_shown(page, rows):
    read = "rows => rows.map(row => [row.querySelector('.who').textContent, +row.dataset.wins])"
    return dict(page.eval_on_selector_all(rows, read))


@pytest.mark.parametrize("visit", ["sockets", "no sockets"], indirect=True)
def test_a_host_who_is_away_pasting_the_link_is_not_dealt_in(visit):
    users = people(3)
    room = gathered(*users, present=False)
    host, friend, _other = (visit(room.get_absolute_url(), user) for user in users)
    expect(action(host, "start")).to_have_text("Deal for 3 players")
    eventually(lambda: len(roster(room).connected) == 3)

    host.evaluate(HIDE, True)

    expect(action(friend, "start")).to_have_text("Deal for 2 players")
    action(friend, "start").tap()
    assert [seat.user for seat in now_at(see_game(1, host, friend)).seats] == users[1:]
    expect(host.locator("#next-game")).to_be_visible()


def test_the_next_game_is_dealt_when_the_last_one_awaited_closes_the_page(visit):
    users = people(3)
    room = gathered(*users, present=False)
    *staying, going = (visit(room.get_absolute_url(), user) for user in users)
    eventually(lambda: len(roster(room).connected) == 3)
    finish(deal(room, users[0]), *staying, going)
    eventually(lambda: len(roster(room).connected) == 3)
    for page in staying:
        action(page, "rematch").tap()
    expect(staying[0].locator("#waiting-for")).to_have_text(f"Waiting for {users[2].name}…")

    going.goto("about:blank")

    assert see_game(2, *staying).size == 2


def test_a_player_who_has_gone_is_replaced_by_a_bot_after_half_a_minute(visit):
    users = people(3)
    room = gathered(*users, present=False)
    gone = on_turn(match := deal(room, users[0]))
    grow_older(room, seconds=31)
    page = visit(room.get_absolute_url(), next(user for user in users if user != gone.user))

    action(page, "idle").tap()

    expect(page.locator(f"[data-seat='{gone.index}'] header")).to_contain_text("left")
    assert now_at(match).match.is_playing


def test_a_lost_answer_costs_a_new_guest_nothing(visit):
    room = gathered(person())
    page = visit(room.get_absolute_url())
    cookies = page.context.cookies()

    def lose_the_answer(route):
        route.fetch(max_redirects=0)
        page.context.clear_cookies()
        page.context.add_cookies(cookies)
        route.abort()

    page.route("**/join/", lose_the_answer, times=1)
    page.fill("[name=name]", "Nima")
    action(page, "join").tap()
    expect(page.locator("#toast")).to_contain_text("No answer")
    page.reload()

    expect(sit_down(page, "Nima").locator("#you-are-in")).to_be_visible()
    assert room.members.count() == 2


def test_a_name_being_typed_outlasts_a_new_ruleset_and_the_deal(visit):
    users = people(2)
    room = gathered(*users)
    page = visit(room.get_absolute_url())
    page.fill("[name=name]", "Nim")

    set_up.set_terms(room_id=room.pk, user=users[0], ruleset="pretty")
    expect(page.locator("#terms")).to_contain_text("Pretty pigs")
    deal(room, users[0])

    see_game(1, page)
    expect(page.locator("[name=name]")).to_have_value("Nim")


def test_a_taken_name_opens_the_list_to_pick_oneself_from(visit):
    page = visit(gathered(person(), guest("Nima")).get_absolute_url())

    page.fill("[name=name]", "Nima")
    page.keyboard.press("Enter")

    expect(page.get_by_role("button", name="I am Nima")).to_be_visible()


@pytest.mark.parametrize("visit", ["sockets", "no sockets"], indirect=True)
def test_a_new_link_takes_members_along_and_leaves_visitors_behind(visit):
    host, other = people(2)
    room = gathered(host, other)
    inside, outside = (visit(room.get_absolute_url(), user) for user in (other, None))

    renewed = hosting.renew_link(room_id=room.pk, user=host, code_seen=room.code)

    expect(inside.locator("#link")).to_contain_text(renewed.code)
    inside.wait_for_url(f"**/r/{renewed.code}/")
    expect(outside.locator("#door")).to_contain_text("new link")


def test_two_on_one_phone_and_a_bot_play_in_a_room_by_keyboard(visit):
    host = person("Sara")
    page = visit(gathered(host, present=False).get_absolute_url(), host)

    action(page, "add-companion").press("Enter")
    page.locator("#add-companion [name=name]").fill("Nilu")
    page.keyboard.press("Enter")
    page.press("#add-bot summary", "Enter")
    page.press("#add-easy", "Enter")
    expect(action(page, "start")).to_have_text("Deal for 3 players")
    action(page, "start").press("Enter")

    match = see_game(1, page)
    page.wait_for_load_state()  # Its script disables the button for a moment.
    expect(action(page, "reveal")).to_be_enabled()
    action(page, "reveal").press("Enter")
    expect(page.locator("[data-card]")).to_have_count(3)
    assert on_turn(match).name in ("Sara", "Nilu")


def test_the_result_is_shared_as_a_picture_that_the_browser_draws(visit):
    users = people(2)
    deal(room := gathered(*users), users[0])
    lose(room, users[1])
    noting = """const write = CanvasRenderingContext2D.prototype.fillText; window.written = [];
        CanvasRenderingContext2D.prototype.fillText = function (...all) {
            written.push(all[0]); write.apply(this, all) }"""
    page = visit(room.get_absolute_url(), users[0], script=noting)
    expect(page.locator("#badges")).to_contain_text("new badges")

    with page.expect_download() as download:
        action(page, "share-picture").tap()

    picture, written = download.value.path().read_bytes(), page.evaluate("written")
    assert (picture[1:4], struct.unpack(">I", picture[16:20])) == (b"PNG", (1080,))
    assert {f"{users[0].name} won!", users[1].name, "1 win", "0 wins"} <= set(written)
    assert room.code not in "".join(written)


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_every_stage_is_accessible(visit, theme):
    host, nima = person(), guest("Nima")
    room = gathered(host, nima)
    set_up.set_terms(room_id=room.pk, user=host, target=2)
    pages = [visit("/", user, color_scheme=theme) for user in (host, None)]

    def check(path=""):
        for page in pages:
            page.goto(f"{room.get_absolute_url()}{path}")
            assert violations(page) == []
            if page.locator("#tally").count():
                page.tap("#tally")
            page.eval_on_selector_all("details", "folds => folds.forEach(one => one.open = true)")
            assert violations(page) == []

    check()
    for _game in range(2):
        as_user(nima).post(f"{room.get_absolute_url()}join/")
        deal(room, host)
        lose(room, nima)
        check()
    as_user(nima).post(f"{room.get_absolute_url()}join/")
    assert deal(room, host) == fresh(room).match
    check()
    check("games/")
