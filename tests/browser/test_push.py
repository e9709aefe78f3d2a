"""Chromium would subscribe at Google, so its PushManager is replaced by one for the stand-in."""

import json

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from accounts.services import create_guest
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
    get options() {
      const key = atob(localStorage.serverKey.replaceAll("-", "+").replaceAll("_", "/"));
      return { applicationServerKey: Uint8Array.from(key, (byte) => byte.charCodeAt()).buffer };
    },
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
CHANGE_SUBSCRIPTION = """({ endpoint, ...keys }) => new Promise((resolve, reject) => {
  let usedKey = null;
  PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
    usedKey = applicationServerKey;
    return { toJSON: () => ({ endpoint, keys }) };
  };
  const event = new Event("pushsubscriptionchange");
  event.waitUntil = (work) => work.then(() => resolve(usedKey), reject);
  dispatchEvent(event);
  setTimeout(reject, 20000, new Error("Nothing handled it"));
})"""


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


def test_a_subscription_under_an_earlier_key_is_off_whatever_the_server_thinks(inbox, settings):
    page = inbox(person(), rough=True)
    switch(page).tap()
    expect_state(page, "on")

    settings.SECRET_KEY = "an earlier key " * 4
    page.evaluate("(key) => (localStorage.serverKey = key)", keys.public_key())
    page.reload()

    expect_state(page, "off")


def test_the_worker_replaces_a_subscription_that_its_service_has_ended(inbox, service):
    page = inbox(sara := person(), rough=True)
    switch(page).tap()
    expect_state(page, "on")
    (worker,), fields = page.context.service_workers, Device(service).fields

    assert worker.evaluate(CHANGE_SUBSCRIPTION, fields) == keys.public_key()
    assert list(Subscription.objects.values_list("endpoint", "user")) == [
        (fields["endpoint"], sara.pk)
    ]

    switch(page).press("Enter")
    expect_state(page, "off")
    assert worker.evaluate(CHANGE_SUBSCRIPTION, fields) is None
    assert not Subscription.objects.exists()


def test_a_guest_on_an_iphone_is_led_to_register_before_moving_to_the_home_screen(phone):
    in_a_tab = "delete window.PushManager; navigator.standalone = false"
    page = phone("/inbox/", create_guest(), script=in_a_tab, rough=True, language="en")
    expect_state(page, "needs-home-screen")
    assert violations(page) == []

    page.locator("#push").get_by_role("link", name="Register").tap()

    expect(page.locator("[name=password1]")).to_be_visible()
