"""What the service worker keeps, and how the site behaves when it is out of reach."""

import shutil
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

from tests.browser.axe import violations
from tests.browser.network import Link
from tests.browser.offline import SAVE_DATA, go_offline, has_the_game, with_worker
from tests.browser.playing import action, moves_made, play, table
from tests.matches import dealt, people
from tests.servers import ROOT, eventually

STORED = """async () => {
  const found = {};
  for (const name of await caches.keys()) {
    const cache = await caches.open(name);
    for (const request of await cache.keys()) {
      const answer = await cache.match(request, { ignoreVary: true });
      found[`${name} ${new URL(request.url).pathname}`] = await answer?.text();
    }
  }
  return found;
}"""


def start_screen(page):
    return page.locator("#start")


def cache_names(page):
    return page.evaluate("caches.keys()")


def kept_paths(page):
    return {key.split()[1]: text for key, text in page.evaluate(STORED).items()}


def wait_for_a_new_worker(page, old_names):
    # Browsers look for one by themselves, but only some seconds after a navigation.
    page.evaluate("navigator.serviceWorker.ready.then(worker => worker.update()).then(() => {})")
    eventually(lambda: len(set(cache_names(page)) - set(old_names)) == 2)
    eventually(lambda: sum(key.endswith(" /offline/") for key in page.evaluate(STORED)) == 2)
    # The old game stays for a page that has it open, until the next release.
    eventually(lambda: [name[:4] for name in cache_names(page) if name in old_names] == ["game"])


@pytest.mark.parametrize("path", ["/", "/rules", "/leaderboard/?week", "/offline", "/no/such/page"])
def test_any_address_leads_to_the_game(phone, server, path):
    page = with_worker(phone, "/rules/")
    go_offline(page, server)
    failed = []
    page.on("requestfailed", lambda request: failed.append(request.url))

    page.goto(path)
    expect(page.locator("#no-connection")).to_be_visible()
    assert page.url.startswith(f"{server.url}/offline/?next=")
    action(page, "play-bot").tap()
    play(page, turns=1)
    assert [url for url in failed if "/static/" in url] == []


def test_a_reload_waits_for_the_online_match_and_returns_to_it(phone, server):
    match = dealt(*(users := people(2)))
    page = with_worker(phone, match.get_absolute_url(), users[0])
    go_offline(page, server)

    page.reload()
    expect(page.locator("#match-is-kept")).to_be_visible()
    assert violations(page) == []

    server.start()
    page.wait_for_url(f"**{match.get_absolute_url()}")
    play(page, turns=1)


def test_a_match_that_loses_its_connection_offers_a_game_which_is_not_interrupted(phone, server):
    match = dealt(*(users := people(2)))
    page = with_worker(phone, match.get_absolute_url(), users[0])
    go_offline(page, server)
    page.tap("#meanwhile")
    action(page, "play-bot").tap()
    play(page, turns=1)

    server.start()
    expect(page.locator("#back-online")).to_be_visible()
    play(page, turns=1)
    made = moves_made(page)
    page.reload()
    expect(page.locator("#back-online")).to_be_visible()
    assert moves_made(page) >= made

    page.tap("#stay-offline")
    expect(page.locator("#back-online")).to_be_hidden()
    page.reload()
    page.tap("#way-back")
    page.wait_for_url(f"**{match.get_absolute_url()}")
    assert moves_made(page) == 0


def test_play_a_bot_leads_there_with_its_choices_if_it_cannot_be_sent(phone, server):
    page = with_worker(phone, "/play/options/")
    action(page, "play-bot").tap()
    page.wait_for_url("**/m/*/")  # The worker lets it through while it can be sent.

    page.goto("/play/options/")
    go_offline(page, server)
    for value in ("expert", "3", "pretty"):
        page.check(f"#bot-options [value='{value}']")
    action(page, "play-bot").tap()
    expect(page.locator("#no-connection")).to_be_visible()
    assert "csrf" not in page.url
    action(page, "play-bot").tap()
    expect(table(page)).to_have_attribute("data-ruleset", "pretty")
    expect(page.locator(".seat .face.expert")).to_have_count(2)


@pytest.mark.parametrize("button", ["continue", "play-friends", "quick-match"])
def test_so_does_every_other_way_to_play_on_the_home_page(phone, server, button):
    page = with_worker(phone, "/")
    go_offline(page, server)
    action(page, button).tap()
    expect(page.locator("#no-connection")).to_be_visible()


def test_names_for_one_phone_that_cannot_be_sent_are_not_lost(phone, server):
    page = with_worker(phone, "/play/phone/")
    go_offline(page, server)
    for field, name in zip(page.locator("[name=name]").all(), ["بابا", "Nilu"], strict=False):
        field.fill(name)
    page.tap("#one-phone [type=submit]")
    expect(page.locator("#name2")).to_be_visible()
    assert page.url == f"{server.url}/offline/"
    page.tap("#one-phone [type=submit]")
    expect(page.locator(".seat bdi")).to_have_text(["بابا", "Nilu"])


def test_a_connection_that_stays_silent_gets_the_game_too(phone, server):
    link = Link(server.port)
    page = with_worker(phone, f"{link.url}/leaderboard/")
    link.cut()
    page.reload(timeout=60_000)
    expect(start_screen(page)).to_be_visible()
    expect(page.locator("#match-is-kept")).to_be_hidden()

    link.mend()
    page.wait_for_url(f"{link.url}/leaderboard/")
    link.close()


@pytest.mark.parametrize(("status", "is_away"), [(502, True), (504, True), (503, False)])
def test_a_proxy_whose_site_is_away_gets_the_game_too(phone, server, status, is_away):
    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(status)

    page = with_worker(phone, "/rules/")
    go_offline(page, server)
    with ThreadingHTTPServer(("127.0.0.1", server.port), Proxy) as proxy:
        Thread(target=proxy.serve_forever, daemon=True).start()
        page.reload()
        proxy.shutdown()
    expect(start_screen(page)).to_be_visible(visible=is_away)


def test_the_way_back_stays_on_the_site(phone, server):
    page = phone("/offline/?next=//elsewhere.example/", rough=True)
    page.wait_for_url(f"{server.url}//elsewhere.example/")


def test_only_those_pages_and_static_files_are_kept(phone):
    match = dealt(*(users := people(2)))
    page = with_worker(phone, match.get_absolute_url(), users[0])
    page.reload()
    play(page, turns=1)
    page.goto("/accounts/settings/")

    pages = {path: text for path, text in kept_paths(page).items() if "/static/" not in path}
    assert set(pages) == {"/offline/", "/offline/waiting/"}
    for secret in (
        users[0].username,
        match.code,
        'data-card="',
        page.get_attribute("[name^=csrf]", "value"),
    ):
        assert secret not in "".join(pages.values())


def test_under_save_data_the_game_is_fetched_only_when_asked_for(phone, server):
    page = with_worker(phone, "/rules/", script=SAVE_DATA, game=False)
    page.reload()
    page.wait_for_load_state("networkidle")
    assert [path for path in kept_paths(page) if "exported" in path or path == "/offline/"] == []

    go_offline(page, server)
    for path in ("/offline/", "/rules/"):
        page.goto(path)
        expect(page.locator("#waiting")).to_be_visible()
    assert violations(page) == []
    server.start()
    page.tap("footer [href='/offline/']")  # Back on the rules, by itself.
    expect(page.locator("#ready")).to_be_visible()

    go_offline(page, server)
    page.goto("/")
    expect(start_screen(page)).to_be_visible()


def test_the_game_follows_preferences_that_changed_after_it_was_kept(phone, server):
    page = with_worker(phone, "/rules/")
    go_offline(page, server)
    for name, value in {"django_language": "en", "theme": "dark", "text_size": "large"}.items():
        page.context.add_cookies([{"name": name, "value": value, "url": server.url}])
    page.reload()
    expect(start_screen(page).locator("h1")).to_have_text("Play offline")
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    expect(page.locator("html")).to_have_css("font-size", "20px")


def start_a_new_release(server, folder):
    release = folder / "release"
    for name in ("accounts", "games", "khouki_site", "static", "templates"):
        shutil.copytree(ROOT / name, release / name)
    shutil.copy(ROOT / "manage.py", release)
    with (release / "static/css/rules.css").open("a") as stylesheet:
        stylesheet.write("#guide { order: 7; }")
    server.kill()
    server.folder = release
    server.environment["KHOUKI_DATA_DIR"] = str(folder / "data")
    server.start()


def test_a_new_release_replaces_the_game_and_keeps_its_match(phone, server, tmp_path):
    page = with_worker(phone, "/offline/")
    action(page, "play-bot").tap()
    play(page, turns=2)
    old_names, made = cache_names(page), moves_made(page)
    start_a_new_release(server, tmp_path)

    page.goto("/rules/")  # The old worker answers this.
    expect(page.locator("#guide")).to_have_css("order", "7")
    wait_for_a_new_worker(page, old_names)

    go_offline(page, server)
    page.goto("/")
    expect(page.locator("#guide")).to_have_css("order", "7")
    assert moves_made(page) >= made
    play(page, turns=1)


def test_the_old_game_stays_until_the_new_one_is_complete(phone, server, tmp_path):
    page = with_worker(phone, "/rules/")
    [old_waiting] = [name for name in cache_names(page) if name.startswith("waiting")]
    page.add_init_script(SAVE_DATA)
    page.reload()
    start_a_new_release(server, tmp_path)
    page.evaluate("navigator.serviceWorker.ready.then(worker => worker.update()).then(() => {})")
    eventually(lambda: old_waiting not in cache_names(page))
    assert has_the_game(page)

    go_offline(page, server)
    page.goto("/")
    action(page, "play-bot").tap()
    play(page, turns=1)
