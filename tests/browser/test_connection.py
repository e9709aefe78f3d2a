import time

import pytest
from django.db.models import F
from django.urls import reverse
from playwright.sync_api import expect

from games.matches.deadlines import IDLE_AFTER
from games.models import Match
from tests.browser.network import Link
from tests.browser.playing import action, is_over, make_move, play, table
from tests.matches import dealt, idle_move, now_at, people, person, step, waiting
from tests.servers import eventually

BARE_BROWSER = """
for (const name of ["localStorage", "sessionStorage", "indexedDB"]) {
  Object.defineProperty(window, name, { get() { throw new DOMException("No", "SecurityError"); } });
}
for (const name of ["clipboard", "share", "vibrate"]) delete Navigator.prototype[name];
delete window.AudioContext;
delete window.webkitAudioContext;
"""


@pytest.fixture
def link(server):
    link = Link(server.port)
    yield link
    link.close()


def connected(page, url):
    """Open the page, and wait until its socket has answered a ping."""
    frames = []
    page.on("websocket", lambda socket: socket.on("framereceived", frames.append))
    page.goto(url)
    eventually(lambda: page.wait_for_timeout(20) or any(f.startswith("{") for f in frames))
    page.evaluate("window.neverReloaded = true")
    return page


def test_a_page_of_another_release_reloads_once_and_plays_on(phone):
    match = dealt(sara := person(), person())
    # Every load gets the old release again, as when only some of a site's machines are upgraded.
    always_old = """if (location.host) sessionStorage.loads = Number(sessionStorage.loads ?? 0) + 1;
      addEventListener("DOMContentLoaded", () => (document.body.dataset.release = "old"));"""
    page = phone(None, sara, script=always_old, rough=True)
    page.goto(match.get_absolute_url(), wait_until="commit")
    page.wait_for_function("() => sessionStorage.loads === '2'")
    play(page, turns=1)
    assert page.evaluate("sessionStorage.loads") == "2"


def test_with_websockets_refused_the_lobby_and_a_whole_match_go_on(phone):
    host, friend = people(2)
    pages = [phone(None, user) for user in (host, friend)]
    for page in pages:
        page.clock.install()
        page.route_web_socket("**", lambda socket: socket.close())
    pages[1].goto("/")
    match = waiting(host, size=3, public=True)
    pages[0].goto(match.get_absolute_url())
    pages[1].tap(f"#open-{match.code} a")
    action(pages[1], "join").tap()
    action(pages[0], "start").tap()
    action(pages[0], "confirm").tap()

    while not all(map(is_over, pages)):
        play(*pages, turns=1)
        for page in pages:
            page.clock.run_for(1500)  # On to its next poll.

    assert now_at(match).match.end_reason == "won"
    assert "clock" not in now_at(match).moved_by
    expect(pages[0].locator("#offline")).to_be_hidden()


def test_a_slow_phone_without_storage_clipboard_share_vibration_or_audio_finishes_a_match(phone):
    user = person()
    page = phone(None, user, script=BARE_BROWSER, reduced_motion="no-preference")
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 4})
    page.goto(waiting(user).get_absolute_url())
    page.tap("[data-share]")
    expect(page.locator("#toast")).to_be_visible()
    assert page.evaluate("getSelection().toString()") == page.url

    page.goto(dealt(user, bots=1).get_absolute_url())
    play(page)

    expect(action(page, "rematch")).to_be_visible()


def test_a_match_is_finished_across_an_outage_and_a_restart_without_a_reload(phone, server, link):
    user = person()
    match = dealt(user, bots=1)
    page = phone(None, user, rough=True)
    page.clock.install()
    connected(page, link.url + match.get_absolute_url())
    play(page, turns=2)
    expect(table(page)).to_have_attribute("data-move", "4")

    link.cut()
    page.clock.run_for(10_000)
    expect(page.locator("#offline")).to_be_visible()
    action(page, "exchange").tap()
    page.locator("[data-card]").first.tap()
    action(page, "confirm").tap()
    expect(page.locator("#toast")).to_contain_text("انجام نشد")
    step(match, idle_move(match))  # From another device.
    page.clock.run_for(10_000)
    link.mend()

    expect(page.locator("#offline")).to_be_hidden()
    expect(table(page)).to_have_attribute("data-move", "6")
    make_move(page)
    expect(table(page)).to_have_attribute("data-move", "8")

    server.process.terminate()
    server.process.wait()
    expect(page.locator("#offline")).to_be_visible()
    server.start()
    expect(page.locator("#offline")).to_be_hidden()
    play(page)
    assert page.evaluate("window.neverReloaded")


def test_an_open_table_follows_the_site_back_to_a_restored_backup(phone, server):
    match = dealt(*people(2))
    backup = Match.objects.values("version", "move_count").get()
    step(match)
    page = connected(phone(None, rough=True), match.get_absolute_url())
    server.kill()
    expect(page.locator("#offline")).to_be_visible()
    match.moves.all().delete()
    Match.objects.update(**backup)
    server.start()
    expect(table(page)).to_have_attribute("data-move", "0")


@pytest.mark.parametrize(("wakes", "seconds"), [(False, 10), (True, 2)])
def test_a_dead_socket_is_found_by_the_heartbeat_or_on_waking(phone, link, wakes, seconds):
    page = phone(None, rough=True)
    page.clock.install()  # The page's time moves only when told to, so nothing here is timed.
    connected(page, link.url + dealt(*people(2)).get_absolute_url())
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 1)
    expect(page.locator("#offline")).to_be_hidden()
    link.cut()
    if wakes:
        page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    page.clock.run_for(seconds * 1000)
    assert page.is_visible("#offline")


def test_a_tap_answers_before_the_server_and_one_that_was_lost_gives_the_card_back(phone, link):
    users = people(2)
    match = dealt(*users)
    page = phone(None, users[0], rough=True)
    page.clock.install()
    connected(page, link.url + match.get_absolute_url())
    link.cut()
    action(page, "exchange").tap()
    page.locator("[data-card]").first.tap()
    action(page, "confirm").tap()
    expect(page.locator(".card.gone")).to_have_count(1)
    page.clock.run_for(4000)
    expect(page.locator("#offline")).to_be_visible()
    link.mend()
    expect(page.locator("#offline")).to_be_hidden()
    expect(page.locator(".card.gone")).to_have_count(0)
    assert now_at(match).match.move_count == 0


def test_the_countdown_is_right_on_a_phone_whose_clock_is_wrong(phone):
    users = people(2)
    page = phone(None, users[0], language="en")
    page.clock.set_system_time("2020-01-01T00:00:00")
    match = dealt(*users, clock=60)
    page.goto(match.get_absolute_url())
    expect(page.locator(".clock")).not_to_have_text("60")
    earliest = time.time()
    shown = int(page.inner_text(".clock"))
    deadline = now_at(match).match.deadline.timestamp()
    assert deadline - time.time() - 2 <= shown <= deadline - earliest + 3


def test_others_see_who_is_away_and_can_let_the_bot_move_for_them(phone):
    users = people(2)
    match = dealt(*users)
    page = phone(match.get_absolute_url(), users[1])
    expect(page.locator("[data-seat='0'] .away")).to_be_visible()
    expect(action(page, "idle")).to_be_hidden()
    Match.objects.update(
        turn_started_at=F("turn_started_at") - IDLE_AFTER, version=F("version") + 1
    )
    action(page, "idle").tap()
    expect(page.locator(".log small")).to_have_text("ربات")
    phone(match.get_absolute_url(), users[0])
    expect(page.locator("[data-seat='0'] .away")).to_be_hidden()


def test_a_poll_that_sees_the_new_guest_does_not_cancel_the_way_to_their_table(phone):
    page = phone(script="delete window.WebSocket")
    held = []
    page.route(f"**{reverse('play_bot')}", lambda route: held.append(route))
    with page.expect_request(lambda request: request.method == "POST"):
        page.click("[data-action=play-bot]", no_wait_after=True)
    page.wait_for_event("response", lambda response: "/lobby/" in response.url)
    redirect = held[0].fetch(max_redirects=0)  # The cookie has arrived, and the table has not.
    for _ in range(2):
        page.wait_for_event("response", lambda response: "/lobby/" in response.url)
    held[0].fulfill(response=redirect)

    expect(page.locator("[data-table][data-state=playing]")).to_be_visible()
