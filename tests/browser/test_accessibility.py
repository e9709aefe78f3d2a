import pytest
from playwright.sync_api import expect

from accounts.services import create_guest
from games.chat import services as chat
from games.lobby.quick_match import queue
from tests.browser.axe import violations
from tests.matches import advance, dealt, person, play_out, quick, waiting
from tests.routes import every_path

TOO_WIDE = "document.documentElement.scrollWidth > innerWidth"


def faults_on(page):
    for theme in ("light", "dark"):
        page.emulate_media(color_scheme=theme)
        for fault in violations(page):
            if fault["impact"] in ("serious", "critical"):
                yield page.url, theme, fault["id"], fault["nodes"][0]["html"]
    if page.evaluate(TOO_WIDE):
        yield page.url, "wider than the phone"


def keep_offline_page(route):
    """That page leaves as soon as the site answers its HEAD request."""
    (route.abort if route.request.method == "HEAD" else route.continue_)()


@pytest.mark.parametrize("language", ["fa", "en"])
def test_no_page_has_a_serious_fault(phone, language):
    sara, nima = person("sara"), person("نیما")
    finished = play_out(quick(sara, nima))
    faults, checked = [], set()
    for page in (phone(None, user, language=language, rough=True) for user in (sara, None)):
        page.route("**/offline/waiting/", keep_offline_page)
        for path in every_path(code=finished.code, name="sara", user_id=nima.pk):
            response = page.request.get(path, max_redirects=0)
            is_page = response.ok and response.body().lstrip().startswith(b"<!DOCTYPE")
            is_download = "content-disposition" in response.headers
            if is_page and not is_download and (path not in checked or path == "/"):
                checked.add(path)
                page.goto(path)
                if path.endswith("/review/"):
                    expect(page.locator("main svg:not(.icon)").first).to_be_visible(timeout=90_000)
                faults += faults_on(page)
    page.goto("/nowhere/")
    faults += faults_on(page)
    assert {"/", "/rules/", "/accounts/register/", "/leaderboard/", "/replays/"} <= checked
    assert faults == []


@pytest.mark.parametrize("language", ["fa", "en"])
def test_no_state_of_a_table_has_a_serious_fault(phone, language):
    sara, guest = person("سارا"), create_guest(name="نیما")
    open_table, match = waiting(sara, guest, size=4), dealt(sara, guest, person())
    advance(match, 15)
    chat.say_phrase(place=match, user=guest, phrase="laugh")
    faults = []
    for user in (None, sara):
        page = phone(None, user, language=language)
        for shown in (open_table, match):
            page.goto(shown.get_absolute_url())
            faults += faults_on(page)
    page.locator("[data-card][data-playable]").first.tap()
    queue.search(user=sara)
    expect(page.locator("#search")).to_be_visible()
    faults += faults_on(page)
    for sheet in ("rules", "moves", "chat", "menu"):
        page.tap(f"[data-opens={sheet}-sheet]")
        expect(page.locator(f"#{sheet}-sheet :is(li)").first).to_be_visible()
        faults += faults_on(page)
        page.keyboard.press("Escape")
    assert faults == []


def test_a_fault_is_noticed(phone):
    page = phone("/rules/")
    page.evaluate("document.querySelector('main').append(document.createElement('button'))")
    assert [fault[1:3] for fault in faults_on(page)] == [
        ("light", "button-name"),
        ("dark", "button-name"),
    ]
