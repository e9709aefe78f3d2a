"""What a table costs a phone's data plan."""

import asyncio
import shutil
from functools import partial
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright

from accounts.names import LONGEST
from games.matches import tables
from games.rules import CLASSIC
from tests.benchmarks import servers, stage
from tests.benchmarks.tables import leave, pages_at, sit_down
from tests.browser.conftest import PHONE
from tests.browser.network import Link
from tests.browser.offline import SAVE_DATA, has_the_game
from tests.daemons import eventually
from tests.rooms import gathered

LONG_NAMES = ("امیرمحمدرضا", "فاطمه‌الزهرا", "محمدابراهیم", "نازنین‌شهربانو")
LONG_MATCH = 400  # Moves: several times the usual, so that barns, doors and rods pile up.
MATCHES = 3


def measure():
    names = [(name * 2)[:LONGEST] for name in LONG_NAMES]
    users = [stage.guest(name) for name in names]
    first, *long_matches = [stage.deal_to(users) for _ in range(1 + MATCHES)]
    waiting = tables.open_table(host=users[0], size=4, public=False, clock=None, ruleset=CLASSIC)
    room = gathered(users[0], present=False)
    with servers.site() as site:
        first_visit = _downloaded(site, partial(_visit_a_table, waiting, first))
        first_room_visit = _downloaded(
            site, partial(_visit_a_room, room, site.url, first.sessions[0])
        )
        with_offline_play = _downloaded(site, partial(_visit_a_table, waiting, first), game=True)
        pages = asyncio.run(_play_long(site, long_matches))
    return {
        "first_visit_kb": first_visit / 1000,
        "first_room_visit_kb": first_room_visit / 1000,
        "offline_kb": (with_offline_play - first_visit) / 1000,
        "largest_update_kb": max(page.largest_update for page in pages) / 1000,
        "largest_table_kb": max(page.largest_table for page in pages) / 1000,
    }


def chromium():
    if path := shutil.which("chromium") or shutil.which("chromium-browser"):
        return path
    raise RuntimeError("There is no chromium on PATH.")


def _visit_a_table(waiting, dealt, page, url):
    page.goto(url + waiting.get_absolute_url(), wait_until="networkidle")
    page.context.add_cookies([{"name": "sessionid", "value": dealt.sessions[0], "url": url}])
    page.goto(f"{url}/m/{dealt.code}/", wait_until="networkidle")


def _visit_a_room(room, hosts_url, hosts_session, page, url):
    page.goto(url + room.get_absolute_url(), wait_until="networkidle")
    page.fill("[name=name]", "نیلوفر")
    page.tap("[data-action=join]")
    page.locator("#invitation").wait_for()
    host = page.context.browser.new_page(**PHONE)
    host.context.add_cookies([{"name": "sessionid", "value": hosts_session, "url": hosts_url}])
    host.goto(hosts_url + room.get_absolute_url())
    host.tap("[data-action=start]")


def _downloaded(site, visit, *, game=False):
    """Bytes, headers included, for an empty cache to follow a link and be shown a hand.

    Without `game` the browser saves data, so that the offline game is counted apart.
    """
    # Counted on the wire, because the page cannot see what its service worker fetches.
    link = Link(urlsplit(site.url).port)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium())
        phone = browser.new_context(**PHONE | {"reduced_motion": "no-preference"})
        if not game:
            phone.add_init_script(SAVE_DATA)
        page = phone.new_page()
        visit(page, link.url)
        page.locator(".hand .card").first.wait_for()
        page.wait_for_load_state("networkidle")
        page.evaluate("navigator.serviceWorker.ready.then(() => {})")
        eventually(lambda: has_the_game(page) == game)
        browser.close()
    link.close()
    return link.downloaded


async def _play_long(site, invitations):
    seated = await sit_down(site, invitations)
    for table in seated:
        for _ in range(LONG_MATCH):
            await table.move()
    await leave(seated)
    return pages_at(seated)
