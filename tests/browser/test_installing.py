"""The offer to add the site to the home screen."""

from playwright.sync_api import expect

from tests.browser.axe import violations

# What Chromium sends to a site that can be installed. It sends none to an automated page.
CAN_INSTALL = """() => {
  const event = new Event("beforeinstallprompt", { cancelable: true });
  event.prompt = () => { window.wasPrompted = true };
  return !dispatchEvent(event);
}"""
SAFARI_ON_IOS = "Object.defineProperty(navigator, 'standalone', { value: false })"


def next_visit(page, path="/"):
    again = page.context.new_page()
    again.goto(path)
    return again


def is_offered(page):
    assert page.evaluate(CAN_INSTALL), "The browser would make an offer of its own"
    return page.is_visible("#install")


def test_it_is_made_once_on_the_home_page_from_the_second_visit(phone):
    first = phone("/")
    first.reload()
    assert not is_offered(first)

    second = next_visit(first, "/rules/")
    assert not is_offered(second)
    second.goto("/")
    expect(second.locator("#install")).to_be_hidden()  # Until the browser says that it can.
    assert is_offered(second)
    assert violations(second) == []
    second.tap("#install [data-way=prompt]")
    assert second.evaluate("window.wasPrompted")
    expect(second.locator("#install")).to_be_hidden()

    assert not is_offered(next_visit(first))


def test_safari_on_ios_is_told_how(phone):
    page = next_visit(phone("/", script=SAFARI_ON_IOS))
    expect(page.locator("#install [data-way=share]")).to_be_visible()
    page.locator("#install button:visible").tap()
    expect(page.locator("#install")).to_be_hidden()
