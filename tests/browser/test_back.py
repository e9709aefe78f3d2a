"""Back, reload, and what the browser tells the server."""

from playwright.sync_api import expect

from games.models import Match
from khouki_site.common import zones
from khouki_site.common.dates import show_moment
from tests.browser.playing import table
from tests.games.moderation.scenes import sanctioned
from tests.matches import dealt, people, person

RESTORED = "dispatchEvent(new PageTransitionEvent('%s', {persisted: true}))"


def test_back_shows_a_whole_page_that_is_up_to_date(phone):
    page = phone("/rules/")
    page.goto("/")
    page.tap("[data-action=play-bot]")
    page.tap("[data-opens=rules-sheet]")
    expect(page.locator("#guide .card")).to_have_count(7)

    page.go_back()
    expect(page.locator(f"a[href='{Match.objects.get().get_absolute_url()}']")).to_be_visible()
    page.go_back()
    expect(page.locator(".masthead")).to_be_visible()


def test_back_after_signing_out_shows_nothing_of_the_account(phone):
    page = phone("/accounts/settings/", person("سارا"))
    with page.expect_navigation():
        page.locator("form[action='/accounts/logout/']").first.evaluate("form => form.submit()")
    page.go_back()
    expect(page.locator("[name=password]")).to_be_visible()
    assert "سارا" not in page.content()


def test_a_page_kept_in_the_back_forward_cache_is_hidden_and_then_loaded_anew(phone):
    page = phone("/accounts/settings/", person("سارا"))
    page.evaluate(RESTORED % "pagehide")
    expect(page.locator("main")).to_be_hidden()

    page.context.clear_cookies(name="sessionid")
    page.evaluate(RESTORED % "pageshow")
    expect(page.locator("[name=password]")).to_be_visible()
    assert "سارا" not in page.content()


def test_back_to_a_rejected_form_opens_the_form(phone):
    page = phone("/accounts/login/")
    page.fill("[name=username]", "nobody")
    page.fill("[name=password]", "not the password")
    page.tap("main [type=submit]")
    expect(page.locator(".note.error")).to_be_visible()
    page.goto("/rules/")

    page.go_back()
    expect(page.locator("[name=password]")).to_be_visible()


def test_the_browser_tells_its_time_zone(phone):
    sanction = sanctioned(player := person())
    page = phone("/", player, timezone_id="America/Toronto")
    page.goto("/sanctions/")
    with zones.override("America/Toronto"):
        expect(page.locator("main")).to_contain_text(show_moment(sanction.created_at))


def test_a_table_that_opens_on_your_turn_sounds_without_a_tap_of_its_own(phone):
    match = dealt(*(users := people(2)))
    listening = "OscillatorNode.prototype.stop = () => (document.body.dataset.heard = 'yes')"
    page = phone("/", users[0], script=listening)
    page.tap(f"a[href='{match.get_absolute_url()}']")
    expect(table(page)).to_be_visible()
    expect(page.locator("body")).to_have_attribute("data-heard", "yes")
