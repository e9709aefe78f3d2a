"""On every page with a table, at every size, each pig, card and name can be seen whole."""

import re
from functools import cache
from itertools import combinations, product

import pytest
from django.conf import settings
from playwright.sync_api import expect

from tests.browser.sight import out_of_sight, screens
from tests.browser.table_pages import NAMES, PAGES, TABLES, Case
from tests.friends import befriend, invited_to_a_room
from tests.servers import session_of

PIECES = (
    "#table :is(.pig, .card, .face, bdi, header > span, .flag, .reason, button):not(.backs *),"
    "#tally, .under-table .join > :not([type=hidden]),"
    ".call bdi, .under-table :is(summary, .row > button)"
)
LISTED = "#result bdi, #verdict bdi, .viewpoints bdi, .legend bdi"
SMALLEST_SCREENS = ((320, 568), (640, 300))  # Every case is tried on these, and on one group below.
OTHER_SCREENS = (
    ((360, 640), (1366, 768)),
    ((412, 915), (1920, 1080)),
    ((568, 320), (768, 1024), (1024, 768)),
)
NEW_CARDS_WERE_TAUGHT = "localStorage['taught:pretty'] = 'goal beauty dash bird'"


def is_possible(case):
    page = PAGES[case.page]
    chosen = {name for name in ("hint", "coach", "result") if getattr(case, name)}
    if case.table not in page.tables or not chosen <= page.offers:
        return False
    if case.banner and page.template == "offline/game.html":
        return False
    if case.result:
        return chosen == {"result"}
    return case.table[0] == "pretty" or not case.coach  # Only the pretty pigs have a coach.


@cache
def cases():
    """Few cases that hold every possible pair of choices, the most crowded ones first.

    allpairspy stops short of that when some choices rule out others.
    """
    choices = product(PAGES, TABLES[::-1], *[(True, False)] * 6, NAMES, OTHER_SCREENS)
    possible = filter(is_possible, map(Case._make, choices))
    pairs = {case: set(combinations(enumerate(case), 2)) for case in possible}
    missing, chosen = set().union(*pairs.values()), []
    while missing:
        chosen.append(max(pairs, key=lambda case: len(pairs[case] & missing)))
        missing -= pairs[chosen[-1]]
    return chosen


@pytest.fixture
def scenes(transactional_db, name):
    scenes = {case: PAGES[name].make(case) for case in cases() if case.page == name}
    for case, scene in scenes.items():
        if case.banner:
            friend = befriend(scene.reader, case.account())
            invited_to_a_room(friend, scene.reader)
    return scenes


@pytest.fixture
def server(scenes, serve):
    """Starts after the matches are set up, so that it moves for no bot meanwhile."""
    return serve()


def show(page, server, case, scene):
    page.goto("/robots.txt")
    page.evaluate("localStorage.clear()" if case.coach else NEW_CARDS_WERE_TAUGHT)
    page.context.clear_cookies()
    cookies = {
        "sessionid": session_of(scene.reader),
        "django_language": case.language,
        "text_size": "large" if case.large_text else "normal",
    }
    page.context.add_cookies(
        [{"name": name, "value": value, "url": server.url} for name, value in cookies.items()]
    )
    page.goto(scene.path)
    scene.then(page)
    expect(page.locator(".call")).to_have_count(int(case.banner))
    expect(page.locator("#coach")).to_be_visible(visible=case.coach)
    if scene.live:
        expect(page.locator("#presence .icon")).to_be_attached()


@pytest.mark.parametrize("name", PAGES)
def test_nothing_covers_the_game(phone, server, scenes):
    page, faults = phone(None, reduced_motion="no-preference"), []
    for case, scene in scenes.items():
        spectator = scene.live and server.socket(scene.live)
        show(page, server, case, scene)
        for screen in screens(page, [*SMALLEST_SCREENS, *case.screens]):
            found = out_of_sight(page, PIECES, LISTED)
            faults += [f"{case} at {screen}: {fault}" for fault in found]
        if spectator:
            spectator.close()
    assert not faults, "\n".join(faults)


def test_every_page_that_draws_a_table_is_checked():
    folder = settings.TEMPLATES[0]["DIRS"][0]
    sources = {
        path.relative_to(folder).as_posix(): path.read_text("utf-8")
        for path in folder.rglob("*.html")
    }

    def draws_a_table(name):
        used = set(re.findall(r'{% (?:extends|include) "([^"#]+)"', sources.get(name, ""))) - {name}
        return '"table/assets.html' in sources.get(name, "") or any(map(draws_a_table, used))

    listed = {page.template for page in PAGES.values()} | {"table/exercise.html"}  # A base only.
    assert set(filter(draws_a_table, sources)) == listed, "List the page in table_pages.py"
