import pytest
from django.core.management import call_command
from django_otp.oath import totp
from django_otp.plugins.otp_totp.models import TOTPDevice

from accounts.models import User
from games.moderation.models import Action, AuditEntry
from khouki_site.common.persian import local_digits
from tests.games.moderation.scenes import administrator, browser_of, decide, moderator
from tests.matches import PASSWORD

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def clock(time_machine):
    time_machine.move_to("2026-03-21 09:00 +0000", tick=False)
    return time_machine


def code_of(user):
    return f"{totp(TOTPDevice.objects.get(user=user).bin_key):06}"


def with_a_device():
    staff = moderator()
    TOTPDevice.objects.create(user=staff, key="ab" * 20)
    return staff, browser_of(staff)


def opens(browser):
    return browser.get("/admin/cases/").status_code == 200


def test_turning_it_on_takes_the_password_and_a_code_in_any_digits():
    staff = moderator()
    browser, elsewhere = browser_of(staff), browser_of(staff)
    assert "<svg" in browser.get("/admin/second-factor/").text
    code = local_digits(code_of(staff))

    browser.post("/admin/second-factor/", {"code": code, "password": "wrong"})
    assert opens(elsewhere)
    browser.post("/admin/second-factor/", {"code": code, "password": PASSWORD})

    assert (opens(browser), opens(elsewhere)) == (True, False)
    assert AuditEntry.objects.get().action == Action.FACTOR_ON


def test_a_code_opens_the_page_that_was_asked_for_and_works_once():
    staff, browser = with_a_device()
    asking = browser.get("/admin/log/").url

    assert browser.post(asking, {"code": code_of(staff)}).url == "/admin/log/"

    thief = browser_of(staff)
    thief.post(asking, {"code": code_of(staff)})
    assert (opens(browser), opens(thief)) == (True, False)


def test_each_wrong_code_doubles_the_wait(clock):
    staff, browser = with_a_device()

    for wait in (1, 2, 4, 8):
        assert "That code is wrong" in browser.post("/admin/code/", {"code": "000000"}).text
        page = browser_of(staff).post("/admin/code/", {"code": code_of(staff)})
        assert f"Try again in {wait} second" in page.text
        clock.shift(wait)

    browser.post("/admin/code/", {"code": code_of(staff)})
    assert opens(browser)


def test_a_password_alone_neither_acts_nor_turns_it_off():
    staff, browser = with_a_device()

    browser.post("/admin/pause/", {"paused": "on"})
    browser.post("/admin/second-factor/", {"password": PASSWORD})
    assert not AuditEntry.objects.exists()

    browser.post("/admin/code/", {"code": code_of(staff)})
    browser.post("/admin/second-factor/", {"password": PASSWORD})
    assert opens(browser_of(staff))


def test_an_administrator_turns_it_off_for_a_lost_phone():
    staff, browser = with_a_device()

    decide(administrator(), staff, Action.FACTOR_OFF)

    assert opens(browser)


def test_the_setting_keeps_the_panel_shut_until_it_is_on(settings):
    settings.STAFF_NEED_TOTP = True
    boss = administrator()
    browser = browser_of(boss)

    assert browser.get("/admin/", follow=True).redirect_chain == [("/admin/second-factor/", 302)]
    browser.post("/admin/second-factor/", {"code": code_of(boss), "password": PASSWORD})

    assert opens(browser)


def test_createsuperuser_makes_an_administrator_from_a_name_and_a_password(monkeypatch):
    monkeypatch.setenv("DJANGO_SUPERUSER_PASSWORD", PASSWORD)

    call_command("createsuperuser", username="مریم", interactive=False, verbosity=0)

    assert browser_of(User.objects.get()).get("/admin/controls/").status_code == 200
