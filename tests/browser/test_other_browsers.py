"""The main path in Firefox and WebKit. Any script or policy error fails it."""

import os
import shutil
from urllib.request import urlopen

import pytest

from games.models import Match
from tests.browser.engines import Firefox, WebKit
from tests.browser.playing import PREFERENCE
from tests.servers import eventually

TURN = """() => {
  const { state, move } = document.querySelector("[data-table]").dataset;
  const cards = [...document.querySelectorAll("[data-card][data-playable]")];
  const targets = Object.fromEntries(cards.map(({ dataset }) => [dataset.card, dataset.targets]));
  return (state === "finished" || document.querySelector(".my-turn")) && { state, move, targets };
}"""
SHOWN = """(selector) => {
  const element = document.querySelector(selector);
  return document.readyState === "complete" && Boolean(element?.getClientRects().length);
}"""
# The site's own script for this is out of reach with no connection.
NOTE_FAULTS = """() => {
  window.faults = [];
  addEventListener("error", ({ message }) => faults.push(message));
  addEventListener("unhandledrejection", ({ reason }) => faults.push(`${reason}`));
}"""
FAULTS_SCRIPT = b'<script src="/note-faults.js"></script>'


@pytest.fixture(params=[Firefox, WebKit], ids=["firefox", "webkit"])
def browser(request):
    engine = request.param
    if missing := [name for name in engine.programs if not shutil.which(name)]:
        reason = f"NO {missing[0]} ON PATH: THE {engine.__name__.upper()} TESTS DID NOT RUN"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    browser = engine()
    try:
        browser.start().begin()
        yield browser
    finally:
        browser.close()


@pytest.fixture
def server(serve):
    return serve(DJANGO_SETTINGS_MODULE="tests.browser.reporting_site")


def faults(browser):
    return browser.evaluate("() => sessionStorage.faults ?? ''")


def play_to_the_end(browser):
    """Plays are made by dragging and by two clicks in turn."""
    drags = True
    while (turn := browser.wait_for(TURN))["state"] != "finished":
        if not turn["targets"]:
            browser.click("[data-action=exchange]")
            browser.click("[data-action=exchange-all]")
        else:
            name = min(turn["targets"], key=PREFERENCE.index)
            places = turn["targets"][name].split()
            card = f"[data-card={name}]"
            if not places:
                browser.click(card)
            elif drags := not drags:
                browser.drag(card, f"[data-pig='{places[-1]}']")
            else:
                browser.click(card)
                browser.click(f"[data-pig='{places[-1]}']")
            if browser.evaluate(SHOWN, "[data-action=confirm]"):
                browser.click("[data-action=confirm]")
        browser.expect(f"[data-table]:not([data-move='{turn['move']}'])")


def test_a_match_its_replay_and_back(browser, server):
    browser.goto(server.url)
    browser.wait_for("() => navigator.serviceWorker.controller?.state === 'activated'")
    browser.click("[data-action=play-bot]")
    browser.expect("[data-table][data-state=playing]")
    play_to_the_end(browser)
    match = Match.objects.get()
    assert match.end_reason == "won"

    browser.click("[data-opens=menu-sheet]")
    browser.click("#to-replay")
    browser.expect("#play:not([hidden])")
    browser.click("#next")
    browser.expect("[data-table][data-move='1']")
    browser.click("#play")
    browser.expect("[data-table]:not([data-move='1'])")
    browser.click("#last")
    browser.expect(f"[data-table][data-move='{match.move_count}']")

    browser.evaluate("() => history.back()")
    browser.wait_for(SHOWN, "[data-action=rematch]")
    browser.evaluate("() => history.back()")
    browser.wait_for(SHOWN, "[data-action=play-bot]")
    assert faults(browser) == ""

    server.kill()
    browser.goto(server.url + match.get_absolute_url())
    browser.wait_for(SHOWN, "#match-is-kept, #waiting")
    server.start()
    browser.wait_for(SHOWN, "[data-action=rematch]")


def test_a_match_with_no_connection(browser, server):
    browser.goto(f"{server.url}/offline/")
    browser.wait_for(SHOWN, "#ready")
    assert faults(browser) == ""
    server.kill()

    browser.goto(f"{server.url}/leaderboard")
    browser.wait_for(SHOWN, "#no-connection")
    browser.evaluate(NOTE_FAULTS)
    browser.click("[value=expert]")
    browser.click("[data-action=play-bot]")
    play_to_the_end(browser)
    assert browser.evaluate("() => window.faults") == []

    server.start()
    browser.wait_for(SHOWN, "#back-online")
    browser.click("#watch")
    browser.expect("#play:not([hidden])")
    assert not Match.objects.exists()


def test_the_single_file(browser, server, tmp_path):
    file = tmp_path / "khouki.html"
    file.write_bytes(urlopen(f"{server.url}/khouki.html").read().replace(FAULTS_SCRIPT, b""))
    server.kill()
    browser.goto(file.as_uri())
    browser.expect("body:not([data-loading]) #start")
    browser.evaluate(NOTE_FAULTS)
    browser.click("[data-action=play-bot]")
    play_to_the_end(browser)
    assert browser.evaluate("() => window.faults") == []


def test_script_and_policy_errors_are_noticed(browser, server):
    browser.goto(f"{server.url}/rules/")
    browser.expect("#learn")
    # Break a function that site.js calls at a click, and add a style that the policy forbids.
    browser.evaluate("""() => {
      Element.prototype.closest = () => { throw new Error("Deliberate") };
      document.body.insertAdjacentHTML("beforeend", "<style>p { color: red }</style>");
    }""")
    browser.click("h1")
    eventually(lambda: "Deliberate" in faults(browser))
    eventually(lambda: "Content Security Policy" in faults(browser))
