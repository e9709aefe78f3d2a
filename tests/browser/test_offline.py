"""The offline page, and what the service worker keeps."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.browser.axe import violations
from tests.browser.network import Link
from tests.browser.playing import play, table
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


@pytest.fixture
def with_worker(phone):
    def open_page(path, user=None, **options):
        page = phone(path, user, rough=True, service_workers="allow", **options)
        eventually(lambda: page.evaluate("Boolean(navigator.serviceWorker.controller)"))
        return page

    return open_page


def offline_page(page):
    return page.locator("[data-offline]")


def cache_names(page):
    return page.evaluate("caches.keys()")


def wait_for_a_new_worker(page, old_names):
    # Browsers look for one by themselves, but only some seconds after a navigation.
    page.evaluate("navigator.serviceWorker.ready.then(worker => worker.update()).then(() => {})")
    eventually(lambda: old_names[0] not in cache_names(page))
    assert len(cache_names(page)) == 1


def test_a_reload_shows_the_rules_and_then_returns_to_the_match(with_worker, server):
    match = dealt(*(users := people(2)))
    page = with_worker(match.get_absolute_url(), users[0])
    server.kill()
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    failed = []
    page.on("requestfailed", lambda request: failed.append(request.url))

    page.reload()
    expect(offline_page(page).locator(".card")).to_have_count(7)
    expect(page.locator("#match-is-kept")).to_be_visible()
    eventually(lambda: page.title() and f"{server.url}/offline/" in failed)
    assert [url for url in failed if "/static/" in url] == []
    assert violations(page) == []

    server.start()
    expect(table(page)).to_have_attribute("data-state", "playing")
    play(page, turns=1)


def test_a_connection_that_stays_silent_gets_the_page_too(with_worker, server):
    link = Link(server.port)
    page = with_worker(f"{link.url}/leaderboard/")
    link.cut()
    page.reload(timeout=60_000)
    expect(offline_page(page)).to_be_visible()
    expect(page.locator("#match-is-kept")).to_be_hidden()

    link.mend()
    expect(page.locator(".masthead")).to_be_visible()
    assert page.url == f"{link.url}/leaderboard/"
    link.close()


def test_only_that_page_and_static_files_are_kept(with_worker):
    match = dealt(*(users := people(2)))
    page = with_worker(match.get_absolute_url(), users[0])
    page.reload()
    play(page, turns=1)
    page.goto("/accounts/settings/")

    stored = {key.split()[1]: text for key, text in page.evaluate(STORED).items()}
    assert [path for path in stored if not path.startswith("/static/")] == ["/offline/"]
    for secret in (users[0].username, match.code, "data-card", "csrf"):
        assert secret not in stored["/offline/"]


def test_the_page_follows_the_readers_language(with_worker, server):
    page = with_worker("/rules/")
    persian = cache_names(page)
    page.tap("[name=language]")
    expect(page.locator("h1")).to_have_text("How to play")
    wait_for_a_new_worker(page, persian)

    server.kill()
    page.reload()
    expect(page.locator("h1")).to_have_text("No connection")


def test_a_new_release_gets_its_own_files_at_once(with_worker, server, tmp_path):
    page = with_worker("/rules/")
    old_names = cache_names(page)
    release = tmp_path / "release"
    for folder in ("accounts", "games", "khouki_site", "static", "templates"):
        shutil.copytree(ROOT / folder, release / folder)
    shutil.copy(ROOT / "manage.py", release)
    with (release / "static/css/rules.css").open("a") as stylesheet:
        stylesheet.write(".guide { order: 7; }")
    server.kill()
    server.folder = release
    server.environment["KHOUKI_DATA_DIR"] = str(tmp_path / "data")
    server.start()

    page.reload()  # The old worker answers this.
    expect(page.locator("#guide")).to_have_css("order", "7")

    wait_for_a_new_worker(page, old_names)
    server.kill()
    page.reload()
    expect(offline_page(page).locator(".guide")).to_have_css("order", "7")
