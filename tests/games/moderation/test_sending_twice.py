"""Every form of the panel does its work once. The forms are discovered, so a new one is covered."""

from datetime import timedelta

import pytest
from django.contrib import admin
from django.contrib.auth import get_user
from django.core.cache import cache
from django.db import transaction
from django_otp.oath import totp
from django_otp.plugins.otp_totp.models import TOTPDevice

from accounts.models import BlockedWord, Sanction
from games.matches import leaving, snapshots
from games.moderation.models import Action, AuditEntry
from games.moderation.panel.offers import EFFECTS
from games.moderation.services import hand_overs, notes
from tests.forms import form_at, forms_at, row_counts, strict_browser, twin_of
from tests.games.moderation.scenes import (
    DAY,
    administrator,
    appealed,
    browser_of,
    decide,
    moderator,
    quarrel,
    sanctioned,
    traded,
)
from tests.games.tournaments.evenings import opened
from tests.matches import PASSWORD, people, person, quick
from tests.rooms import closed, named
from tests.routes import every_path

pytestmark = pytest.mark.django_db

TYPED = {"reason": "Why", "word": "turnip", "notice": "Hello", "password": PASSWORD}
TYPED |= {"name": "Friday", "day": "1405/01/07", "time": "20:30", "contact": "021 555"}
TYPED |= {"text": "Hello"}
KEY = "ab" * 20


@pytest.fixture(autouse=True)
def clock(time_machine):
    time_machine.move_to("2026-03-21 09:00 +0000", tick=False)
    return time_machine


def code():
    return f"{totp(bytes.fromhex(KEY)):06}"


def panel_forms(browser, rows=(), **values):
    paths = {
        path
        for pk in {0, *(row.pk for row in rows)}
        for path in every_path(admin.site.get_urls(), "/admin/", skip=(), pk=pk, **values)
    }
    found = {}
    for path in sorted(paths):
        for form in forms_at(browser, path):
            found[form.action, str(form.fields.get("action"))] = form.filled(**TYPED, code=code())
    return list(found.values())


def send_each_twice(browser, forms):
    """Each from the same start, with the first answer lost and with it received."""
    for form in forms:
        for is_lost in (True, False):
            sender = twin_of(browser)
            with transaction.atomic():
                first = form.send(twin_of(sender) if is_lost else sender)
                once = row_counts()
                second = form.send(sender)

                assert first.status_code == 302, f"{form} needs a value in TYPED"
                assert (second.status_code, second.get("Location")) == (302, first.url), form
                assert row_counts() == once, form
                assert get_user(sender).is_staff or form.action == "/admin/logout/", form
                transaction.set_rollback(True)
            cache.clear()
            snapshots.forget_all()


def test_every_form_does_its_work_once_and_answers_both_copies_alike():
    colleague, rated, case = moderator(), quick(*people(2)), quarrel()
    TOTPDevice.objects.create(user=colleague)
    leaving.resign(match_id=rated.pk, user=rated.seats.first().user)
    mute = sanctioned(person())
    BlockedWord.objects.create(word="cabbage")
    TOTPDevice.objects.create(user=(boss := administrator()), key=KEY, confirmed=False)
    browser = strict_browser(boss)

    hand_overs.take(staff=colleague, case=case)
    notes.write(staff=colleague, topic=case, text="Hello")
    pair, appeal = traded(), appealed(mute)
    rows = [colleague, rated, case, case.match, case.subject, mute, appeal, opened()]
    rows += [named(person()), closed()]
    administrator()  # To pass a case to.

    forms = panel_forms(browser, rows, one=pair.one.pk, other=pair.other.pk)

    assert {form.fields["action"][0] for form in forms if "action" in form.fields} == set(EFFECTS)
    assert any(form.action.endswith("/remove/") for form in forms)
    steps = {part for form in forms for part in form.action.split("/")}
    assert steps >= {"notes", "take", "give-back", "pass-up", "note", "review"}
    send_each_twice(browser, forms)


def test_so_do_the_forms_that_only_a_second_factor_shows(clock):
    TOTPDevice.objects.create(user=(boss := administrator()), key=KEY)
    browser = strict_browser(boss)
    locked_out = panel_forms(browser)
    assert "/admin/code/" in [form.action for form in locked_out]
    send_each_twice(browser, locked_out)

    form_at(browser, "/admin/code/").filled(code=code()).send(browser)
    send_each_twice(browser, panel_forms(browser))


@pytest.mark.django_db(transaction=True)
def test_two_taps_on_confirm_at_once_give_one_ban():
    browser, player = strict_browser(moderator()), person()
    forms = forms_at(browser, f"/admin/players/{player.pk}/")
    ban = next(form for form in forms if form.fields.get("action") == ["ban"]).filled(**TYPED)
    answers = ban.send_at_once([twin_of(browser) for _ in range(3)])
    assert [answer.status_code for answer in answers] == [302] * 3
    assert Sanction.objects.count() == 1


def test_a_moderator_cannot_repeat_a_sanction_from_another_page(clock):
    staff, player = moderator(), person()
    for length in (DAY, DAY, None, None):
        decide(staff, player, Action.BAN, length=length)
    assert player.sanctions.count() == AuditEntry.objects.count() == 2

    clock.shift(timedelta(hours=1))
    decide(staff, player, Action.BAN, length=DAY)
    assert player.sanctions.count() == 3


def test_what_a_colleague_has_just_done_is_no_error_and_is_logged_once():
    word = BlockedWord.objects.create(word="cabbage")
    for browser in (browser_of(moderator()), browser_of(moderator())):
        assert browser.post(f"/admin/words/{word.pk}/remove/").status_code == 302
        assert browser.post("/admin/pause/", {"paused": "on"}).status_code == 302
    assert AuditEntry.objects.count() == 2


def test_the_form_that_turned_the_second_factor_on_never_turns_it_off():
    TOTPDevice.objects.create(user=(boss := administrator()), key=KEY, confirmed=False)
    browser = browser_of(boss)
    for path in ("/admin/second-factor/", "/admin/second-factor/", "/admin/code/"):
        assert browser.post(path, {"code": code(), "password": PASSWORD}).url == "/admin/"
    assert TOTPDevice.objects.get().confirmed
