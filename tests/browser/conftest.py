import os
import re
import shutil
from contextlib import ExitStack, suppress
from functools import cache
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.servers import session_of

PHONE = {
    "viewport": {"width": 360, "height": 640},
    "has_touch": True,
    "is_mobile": True,
    "reduced_motion": "reduce",  # Drawing without a GPU is slow. Some tests turn motion on.
}
# Chromium draws these parts of its own window as web pages, in a new process for each context.
BROWSER_UI = (
    "InitialWebUI,PreloadTopChromeWebUI,WebUIReloadButton,"
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup"
)
expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def launch_options():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        missing = "NO CHROMIUM ON PATH: THE BROWSER TESTS DID NOT RUN"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(missing)
    # A second --disable-features replaces Playwright's own, so its list is read and extended.
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=path) as plain:
        command = plain.new_browser_cdp_session().send("SystemInfo.getInfo")["commandLine"]
    disabled = re.search(r"--disable-features=\S+", command)[0]
    return {"executable_path": path, "args": ["--disable-gpu", f"{disabled},{BROWSER_UI}"]}


_running = ExitStack()


@cache
def _chromium(path, *arguments):
    _running.callback(_chromium.cache_clear)
    playwright = _running.enter_context(sync_playwright())
    return _running.enter_context(
        playwright.chromium.launch(executable_path=path, args=[*arguments])
    )


@pytest.fixture
def chromium(launch_options):
    return _chromium(launch_options["executable_path"], *launch_options["args"])


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(nextitem):
    """Browser tests in a row share a browser. Its event loop must end before any other test."""
    try:
        return (yield)
    finally:
        if nextitem is None or "chromium" not in nextitem.fixturenames:
            _running.close()


@pytest.fixture
def phone(chromium, server):
    """Opens a page in a browser of its own: `phone("/rules/", user, language="en")`.

    The test fails on any console error, and on any request to another host. A test that breaks
    the network, or asks for a refusal, passes `rough=True`: then failed requests are no error.
    Playwright cannot intercept what passes through a service worker, so there is none unless the
    test passes `service_workers="allow"`.
    """
    contexts, faults = [], []

    def open_page(path="/", user=None, *, language=None, rough=False, script=None, **options):
        options.setdefault("service_workers", "block")
        context = chromium.new_context(base_url=server.url, **{**PHONE, **options})
        contexts.append(context)
        cookies = {"sessionid": user and session_of(user), "django_language": language}
        for name, value in cookies.items():
            if value:
                context.add_cookies([{"name": name, "value": value, "url": server.url}])
        if script:
            context.add_init_script(script)

        def note_console(message):
            network = "Failed to load resource" in message.text or "WebSocket" in message.text
            from_htmx = message.text.startswith(("htmx:", "Response Status Error Code"))
            if message.type == "error" and not (rough and (network or from_htmx)):
                faults.append(message.text)

        def note_request(request):
            if urlsplit(request.url).hostname != "127.0.0.1":
                faults.append(f"A request to {request.url}")

        context.on("console", note_console)
        context.on("weberror", lambda error: faults.append(error.error.stack))
        context.on("request", note_request)
        page = context.new_page()
        if path:
            page.goto(path)
        return page

    yield open_page
    seen = list(faults)
    for context in contexts:
        for page in context.pages:  # Closing a browser in mid-navigation can hang for ever.
            with suppress(Error):
                page.goto("about:blank", timeout=10_000)
        context.close()
    assert seen == []
