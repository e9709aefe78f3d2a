import pytest
from django.urls import reverse
from django.utils.translation import gettext

from accounts import user_data
from accounts.models import Sanction
from accounts.services import create_guest
from games.push import keys, subscriptions
from games.push.models import Subscription
from tests.matches import PASSWORD, as_user, person
from tests.push_service import Device
from tests.pushing import subscribed
from tests.queries import queries_for

pytestmark = pytest.mark.django_db
ON = "/inbox/push/on/"
NEW_PASSWORD = {"password1": "another-mud-pie-5", "password2": "another-mud-pie-5"}


def live():
    """The (endpoint, user) pairs to which a message would be sent."""
    return {(one.endpoint, one.user) for one in Subscription.objects.all() if one.is_signed_in}


def is_on(device):
    return 'data-token=""' not in device.browser.get("/inbox/").text


def test_it_is_off_until_turned_on_and_each_browser_has_its_own_switch(service):
    sara = person()
    assert f'data-key="{keys.public_key()}" data-token=""' in as_user(sara).get("/inbox/").text
    phone, laptop = subscribed(service, sara), subscribed(service, sara)
    assert phone.browser.post(ON, phone.fields).status_code == 204  # A second tap.
    assert Subscription.objects.count() == 2

    for _tap in range(2):
        assert phone.browser.post("/inbox/push/off/").status_code == 204
    assert (is_on(phone), is_on(laptop)) == (False, True)
    assert live() == {(laptop.fields["endpoint"], sara)}


def test_a_site_without_https_says_so_and_takes_no_subscription(service, settings):
    settings.PUBLIC_URL, browser = "", as_user(person())
    sentence = gettext("This site does not send notifications. Your news is in the inbox.")
    page = browser.get("/inbox/").text
    assert sentence in page
    assert "data-push" not in page
    assert sentence in browser.post(ON, Device(service).fields).text
    assert not live()


@pytest.mark.parametrize(
    "change",
    [
        {"endpoint": ""},
        {"endpoint": "https://push.example/x"},
        {"p256dh": "B" + "A" * 86},  # Not a point on the curve.
        {"p256dh": "خوک"},
        {"auth": "A" * 21},
        {"auth": "A" * 22 + "\0"},
    ],
)
def test_a_subscription_that_cannot_work_is_refused(service, change):
    assert as_user(person()).post(ON, Device(service).fields | change).status_code == 400
    assert not Subscription.objects.exists()


def test_neither_a_visitor_nor_a_banned_player_can_subscribe(service):
    Sanction.objects.create(user=(banned := person()), kind=Sanction.Kind.BAN, reason="Spam")
    for user in (None, banned):
        assert as_user(user).post(ON, Device(service).fields).status_code == 403


def test_one_browser_too_many_replaces_the_oldest_and_the_rate_is_limited(service):
    sara = person()
    devices = [subscribed(service, sara) for _ in range(subscriptions.SUBSCRIBING.count)]
    assert as_user(sara).post(ON, Device(service).fields).status_code == 429
    kept = devices[-subscriptions.MOST_BROWSERS :]
    assert live() == {(device.fields["endpoint"], sara) for device in kept}


def test_a_browsers_new_endpoint_replaces_its_old_one(service):
    subscribed(service, sara := person()).browser.post(ON, fields := Device(service).fields)
    assert live() == {(fields["endpoint"], sara)}


def test_signing_out_ends_that_browsers_and_signing_out_everywhere_ends_all(service):
    sara = person()
    phone, laptop, tablet = (subscribed(service, sara) for _ in range(3))
    phone.browser.post("/accounts/logout/")
    assert live() == {(device.fields["endpoint"], sara) for device in (laptop, tablet)}
    laptop.browser.post(reverse("sign_out_everywhere"))
    assert not live()


def test_a_new_password_keeps_only_the_browser_that_set_it(service):
    phone, _stolen = subscribed(service, sara := person()), subscribed(service, sara)
    phone.browser.post(reverse("accounts:change_password"), {"password": PASSWORD, **NEW_PASSWORD})
    assert live() == {(phone.fields["endpoint"], sara)}


def test_it_follows_a_guest_who_registers_or_signs_in(service):
    one, other = subscribed(service, guest := create_guest()), subscribed(service, create_guest())
    sara = person("Sara")
    one.browser.post("/accounts/register/", {"username": "Nima", **NEW_PASSWORD})
    other.browser.post("/accounts/login/", {"username": "Sara", "password": PASSWORD})
    assert live() == {(one.fields["endpoint"], guest), (other.fields["endpoint"], sara)}
    assert is_on(one)
    assert is_on(other)


def test_it_ends_when_somebody_else_signs_in_on_a_shared_phone(service):
    phone, _nima = subscribed(service, person()), person("Nima")
    phone.browser.post("/accounts/login/", {"username": "Nima", "password": PASSWORD})
    assert not Subscription.objects.exists()


def test_the_zone_follows_a_traveller_and_otherwise_no_page_costs_more(service):
    phone = subscribed(service, sara := person())
    for reported, stored in [("America/Toronto",) * 2, ("../nowhere", "Asia/Tehran")]:
        phone.browser.cookies["zone"] = reported
        phone.browser.get("/rules/")
        assert Subscription.objects.get().zone == stored
    without = queries_for(as_user(sara), "/rules/")
    assert len(queries_for(phone.browser, "/rules/")) == len(without)


def test_it_is_in_the_download_without_its_secrets_and_goes_with_the_account(service):
    phone = subscribed(service, sara := person())
    download = phone.browser.post(reverse("download_account"))
    assert [one["service"] for one in download.json()["push_subscriptions"]] == [service.host]
    assert not any(secret in download.text for secret in phone.fields.values())
    user_data.delete_account(user=sara)
    assert not Subscription.objects.exists()


def test_the_key_follows_from_the_secret_key_that_every_backup_has(settings):
    """Browsers hold the public key, so it must be the same in every release."""
    pinned = "BJrXRWZ__wFWjG79Na2C7TDRyVo4qWximVusSf8RTVHs"
    settings.SECRET_KEY = "a" * 50
    assert keys.public_key().startswith(pinned)
    settings.SECRET_KEY = "b" * 50
    assert not keys.public_key().startswith(pinned)


def test_after_a_change_of_the_secret_key_the_switch_is_off_and_can_be_turned_on(service, settings):
    phone = subscribed(service, sara := person("Sara"))
    settings.SECRET_KEY = "another key " * 5

    phone.browser.post("/accounts/login/", {"username": "Sara", "password": PASSWORD})
    assert (is_on(phone), live()) == (False, set())

    phone.browser.post(ON, fields := Device(service).fields)
    assert (is_on(phone), live()) == (True, {(fields["endpoint"], sara)})


def test_housekeeping_drops_a_browser_that_was_signed_out_from_elsewhere(service, settings):
    _phone, laptop = subscribed(service, sara := person()), subscribed(service, sara)
    other = subscribed(service, person())
    laptop.browser.post(reverse("sign_out_everywhere"))
    user_data.clear_old_rows()
    assert Subscription.objects.get().endpoint == other.fields["endpoint"]

    settings.SECRET_KEY = "a start with the wrong key " * 2
    user_data.clear_old_rows()
    assert Subscription.objects.exists()


def test_the_worker_may_replace_a_lapsed_subscription_but_not_one_that_was_turned_off(service):
    sara = person("Sara")
    lapsed, turned_off, signed_out = (subscribed(service, sara) for _ in range(3))
    turned_off.browser.post("/inbox/push/off/")
    signed_out.browser.post("/accounts/logout/")
    signed_out.browser.post("/accounts/login/", {"username": "Sara", "password": PASSWORD})
    Subscription.objects.all().delete()  # As when the push service answers 410.

    assert lapsed.browser.get("/inbox/push/renewal/").json()["key"] == keys.public_key()
    for browser in (turned_off.browser, signed_out.browser, as_user(sara), as_user(None)):
        assert browser.get("/inbox/push/renewal/").status_code == 204
