import html
import re
from base64 import b32decode
from datetime import timedelta
from urllib.parse import parse_qs, urlsplit

import pytest
from django.core.management import call_command
from django_otp.oath import totp
from django_otp.plugins.otp_totp.models import TOTPDevice

from accounts.models import User
from games.moderation.models import Action, AuditEntry
from khouki_site.common.persian import local_digits
from tests.games.moderation.scenes import administrator, browser_of, decide, moderator, quarrel
from tests.games.tournaments.evenings import opened
from tests.matches import PASSWORD, person
from tests.routes import every_path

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


def test_an_administrator_turns_it_off_for_a_lost_phone_which_is_signed_out():
    staff, lost_phone = with_a_device()
    lost_phone.post("/admin/code/", {"code": code_of(staff)})

    decide(administrator(), staff, Action.FACTOR_OFF)

    staff.refresh_from_db()
    assert (opens(lost_phone), opens(browser_of(staff))) == (False, True)


def test_a_volunteer_with_one_phone_sets_it_up_by_the_link(settings):
    settings.STAFF_NEED_TOTP = True
    browser = browser_of(moderator("مریم"))
    page = browser.get("/admin/", follow=True).text
    link = urlsplit(html.unescape(re.search(r'href="(otpauth:[^"]+)"', page)[1]))
    query = parse_qs(link.query)
    browser.get("/admin/second-factor/")  # The phone reloads the page when they come back to it.

    code = f"{totp(b32decode(query['secret'][0])):06}"
    browser.post("/admin/second-factor/", {"code": code, "password": PASSWORD})

    assert (link.netloc, query["issuer"]) == ("totp", ["Khouki"])
    assert opens(browser)


def test_the_panel_asks_again_when_its_page_says_however_much_it_is_used(clock):
    staff, browser = with_a_device()
    hours = int(re.search(r"opens the panel for (\d+)\shours", browser.get("/admin/code/").text)[1])
    browser.post("/admin/code/", {"code": code_of(staff)})

    clock.shift(timedelta(hours=hours, minutes=-1))
    assert opens(browser)
    clock.shift(timedelta(minutes=2))
    asking = browser.get("/admin/log/").url

    assert browser.get(asking).status_code == browser.get("/accounts/settings/").status_code == 200
    assert browser.post(asking, {"code": code_of(staff)}).url == "/admin/log/"
    assert opens(browser)


@pytest.mark.parametrize(("minutes_late", "is_done"), [(59, True), (61, False)])
def test_a_form_that_was_open_can_be_sent_for_another_hour(clock, minutes_late, is_done):
    staff, browser = with_a_device()
    browser.post("/admin/code/", {"code": code_of(staff)})

    clock.shift(timedelta(hours=12, minutes=minutes_late))
    browser.post("/admin/pause/", {"paused": "on"})

    assert AuditEntry.objects.exists() == is_done


def test_a_session_that_does_not_say_when_it_gave_its_code_is_asked_again():
    staff, browser = with_a_device()
    session = browser.session
    session["otp_device_id"] = TOTPDevice.objects.get(user=staff).persistent_id
    session.save()

    assert not opens(browser)


def test_without_a_code_an_administrator_can_do_no_more_than_a_player(settings):
    settings.STAFF_NEED_TOTP = True
    case, boss, player = quarrel(), administrator(), person()
    codes = (case.match.code, opened(person()).code)
    paths = {path for code in codes for path in every_path(skip=(), code=code, pk=case.pk)}
    doors = {f"/admin/{door}/" for door in ("login", "logout", "code", "second-factor")}
    in_panel = {path for path in paths if path.startswith("/admin/")} - doors
    others_things = sorted(path for path in paths if any(code in path for code in codes))

    def statuses(user):
        browser = browser_of(user)
        methods = (browser.get, browser.post)
        return {path: [ask(path).status_code for ask in methods] for path in others_things}

    browser = browser_of(boss)
    led_to = {ask(path).get("Location") for path in in_panel for ask in (browser.get, browser.post)}
    assert led_to == {"/admin/second-factor/"}
    assert statuses(boss) == statuses(player)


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
