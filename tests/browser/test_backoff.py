"""The page's time moves only when told to, so nothing here is timed."""

from playwright.sync_api import expect

from tests.matches import dealt, people
from tests.servers import eventually


def pause(page):
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 1)


def let_pass(page, seconds):
    for _ in range(seconds):
        page.clock.run_for(1000)
        page.wait_for_timeout(30)  # For the answers to arrive.


def test_a_page_waits_as_long_as_a_busy_server_asks(phone):
    page, polls = phone(None, rough=True, script="delete window.WebSocket"), []
    page.clock.install()
    page.goto(dealt(*people(2)).get_absolute_url())
    pause(page)

    def refuse(route):
        polls.append(route.request.url)
        route.fulfill(status=503, headers={"Retry-After": "30"})

    page.route("**/poll/*", refuse)
    eventually(lambda: let_pass(page, 1) or page.is_visible("#offline"))
    let_pass(page, 25)
    assert len(polls) == 1

    page.unroute("**/poll/*")
    let_pass(page, 21)
    expect(page.locator("#offline")).to_be_hidden()


def test_polls_that_fail_come_ever_more_slowly(phone):
    page, polls = phone(None, rough=True, script="delete window.WebSocket"), []
    page.clock.install()
    page.goto(dealt(*people(2)).get_absolute_url())
    pause(page)
    page.route("**/poll/*", lambda route: polls.append(route.request.url) or route.abort())
    let_pass(page, 45)
    assert 2 <= len(polls) <= 13  # Without backing off there would be over 20.


def test_a_page_pings_on_opening_and_not_again_and_the_lobby_says_it_is_quiet(phone):
    for path, quiet in ((dealt(*people(2)).get_absolute_url(), "false"), ("/", "true")):
        page, sent, heard = phone(None), [], []
        page.clock.install()

        def watch(socket, sent=sent, heard=heard):
            socket.on("framesent", lambda frame: sent.append(frame))
            socket.on("framereceived", lambda frame: heard.append(frame))

        page.on("websocket", watch)
        page.goto(path)
        eventually(
            lambda page=page, heard=heard: page.wait_for_timeout(20) or '"now"' in str(heard)
        )
        pause(page)
        let_pass(page, 5)
        assert sent == [f'{{"ping":1,"quiet":{quiet}}}']
