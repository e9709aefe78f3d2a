"""Chromium would subscribe at Google, so its PushManager is replaced by one for the stand-in."""

import json

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from games.inbox import selectors, services
from games.moderation.inbox_kinds import AppealAnswered
from games.push import keys, messages
from games.push.models import Subscription
from tests.browser.axe import violations
from tests.daemons import eventually
from tests.matches import person
from tests.push_service import Device, PushService, write_certificate

PUSH_MANAGER = """{
  const { endpoint, ...keys } = %s;
  const subscription = {
    endpoint,
    toJSON: () => ({ endpoint, keys }),
    unsubscribe: async () => localStorage.removeItem("serverKey"),
  };
  PushManager.prototype.getSubscription = async () => localStorage.serverKey && subscription;
  PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
    if (window.blocked) throw new DOMException("Push service error", "AbortError");
    localStorage.serverKey = applicationServerKey;
    return subscription;
  };
}"""
NOTIFICATIONS = """async () => {
  const shown = await (await navigator.serviceWorker.ready).getNotifications();
  return shown.map(({ title, body, dir }) => ({ title, body, dir }));
}"""
# Listing notifications while one is being shown can make Chromium forget it, so the test waits.
WATCH_SHOWING = """() => {
  const show = registration.showNotification.bind(registration);
  self.shown = 0;
  registration.showNotification = (...given) => show(...given).then(() => self.shown++);
}"""
TAP_NOTIFICATION = """async () => {
  const [notification] = await registration.getNotifications();
  const event = new NotificationEvent("notificationclick", { notification });
  return new Promise((resolve) => {
    // Only a real tap may open or focus a window.
    clients.openWindow = (url) => resolve(`open ${url}`);
    WindowClient.prototype.focus = async function () { resolve(`focus ${this.url}`); };
    event.waitUntil = () => {};
    dispatchEvent(event);
  });
}"""


@pytest.fixture
def service(tmp_path):
    with PushService(write_certificate(tmp_path / "push.pem")) as stand_in:
        yield stand_in


@pytest.fixture
def server(serve, service, tmp_path):
    return serve(
        DJANGO_SETTINGS_MODULE="tests.settings_with_push",
        KHOUKI_PUSH_SERVICES=service.host,
        SSL_CERT_FILE=str(tmp_path / "push.pem"),
    )


@pytest.fixture
def inbox(phone, service):
    def open_inbox(user, **options):
        script = PUSH_MANAGER % json.dumps(Device(service).fields)
        options = {"permissions": ["notifications"], "service_workers": "allow", **options}
        return phone("/inbox/", user, script=script, **options)

    return open_inbox


def switch(page):
    return page.locator("[data-action=push]")


def expect_state(page, state):
    expect(page.locator("[data-push]")).to_have_attribute("data-state", state)
    expect(page.locator("[data-push] [role=status] > :visible")).to_have_count(1)


def test_it_is_turned_on_and_off_and_says_when_it_cannot_be(inbox):
    page = inbox(person(), rough=True, timezone_id="America/Toronto")
    expect_state(page, "off")
    page.evaluate("window.blocked = true")
    switch(page).press("Enter")
    expect_state(page, "unreachable")

    page.evaluate("window.blocked = false")
    page.route("**/push/on/", lambda route: route.abort(), times=1)
    switch(page).press("Enter")
    expect(page.locator("#toast")).to_be_visible()
    expect_state(page, "off")
    assert page.evaluate("localStorage.serverKey") is None

    switch(page).press("Enter")
    expect_state(page, "on")
    assert page.evaluate("localStorage.serverKey") == keys.public_key()
    assert Subscription.objects.get().zone == "America/Toronto"
    page.reload()
    expect_state(page, "on")
    assert violations(page) == []

    switch(page).press("Enter")
    expect_state(page, "off")
    assert not Subscription.objects.exists()
    assert page.evaluate("localStorage.serverKey") is None

    for state, script in {
        "denied": "Object.defineProperty(Notification, 'permission', { value: 'denied' })",
        "unsupported": "delete window.PushManager",
        "needs-home-screen": "navigator.standalone = false",
    }.items():
        page.add_init_script(script)
        page.reload()
        expect_state(page, state)
        expect(switch(page)).to_be_hidden()


def test_a_message_is_shown_and_a_tap_on_it_opens_its_page(inbox, server):
    page = inbox(sara := person(), rough=True)
    switch(page).tap()
    expect_state(page, "on")
    services.post(AppealAnswered, to=[sara.pk], about="appeal")
    (line,) = selectors.lines_of(sara)
    message = messages.compose(Subscription.objects.get(), [line], timezone.now())

    devtools, registered = page.context.new_cdp_session(page), []
    devtools.on(
        "ServiceWorker.workerRegistrationUpdated",
        lambda event: registered.extend(event["registrations"]),
    )
    devtools.send("ServiceWorker.enable")
    eventually(lambda: page.title() and registered)
    to = {"origin": server.url, "registrationId": registered[0]["registrationId"]}
    eventually(lambda: page.evaluate("navigator.serviceWorker.controller?.state") == "activated")
    (worker,) = page.context.service_workers
    worker.evaluate(WATCH_SHOWING)
    for action in ("open", "focus"):
        devtools.send("ServiceWorker.deliverPushMessage", {**to, "data": message.content.decode()})
        eventually(lambda: worker.evaluate("self.shown && self.shown--"))
        shown = page.evaluate(NOTIFICATIONS)
        assert shown == [{"title": "خوکی", "body": line.text, "dir": "rtl"}]
        assert worker.evaluate(TAP_NOTIFICATION) == f"{action} {server.url}{line.url}"
        eventually(lambda: not page.evaluate(NOTIFICATIONS))
        page.goto(line.url)
