"""A form that is sent twice does its work once, and both copies get the same answer."""

import asyncio
import re
import zlib
from datetime import timedelta
from threading import Event
from unittest.mock import patch

import pytest
from asgiref.sync import async_to_sync
from django.contrib.auth import get_user
from django.core.cache import caches
from django.utils import timezone

from accounts import services
from accounts.models import User
from games.matches import tables
from games.models import ChatMessage, Match, Room
from khouki_site.common import lanes, resending
from tests.forms import form_at, strict_browser, twin_of
from tests.matches import PASSWORD, dealt, people, person, waiting

pytestmark = pytest.mark.django_db

NEW_PASSWORD = "a-newer-mud-pie"
TYPED = {"username": "sara", "password": PASSWORD, "password1": NEW_PASSWORD}
TYPED |= {"password2": NEW_PASSWORD, "name": "Sara"}


def code_in(answer):
    return re.search(r'id="recovery-code"[^>]*>([^<]+)', answer.text)[1]


def has_a_working_code(browser, answer):
    user = get_user(browser)
    return user.is_registered and services.recovery_code_matches(user=user, code=code_in(answer))


def with_an_id(form, form_id="1"):
    return form._replace(fields=form.fields | {"form_id": form_id})


@pytest.fixture(params=["register", "register as a guest", "recover", "new code"])
def code_form(request):
    """A browser, and a function that loads and fills in a form that gives a recovery code."""
    user, path, code = None, "/accounts/register/", ""
    if request.param == "register as a guest":
        user = services.create_guest()
    elif request.param == "recover":
        path, code = "/accounts/recover/", services.issue_recovery_code(user=person("sara"))
    elif request.param == "new code":
        user, path = person("sara"), "/accounts/recovery-code/"
    return strict_browser(user), lambda browser: form_at(browser, path).filled(**TYPED, code=code)


def test_a_lost_recovery_code_comes_with_the_second_copy(code_form, time_machine):
    browser, load = code_form
    form = load(browser)
    form.send(twin_of(browser))
    time_machine.move_to(timezone.now() + timedelta(minutes=2))

    assert has_a_working_code(browser, load(browser).send(browser))
    assert User.objects.count() == 1


def test_a_double_tap_shows_one_recovery_code(code_form):
    browser, load = code_form
    form = load(browser)
    first, second = form.send(browser), form.send(browser)
    assert code_in(first) == code_in(second)
    assert has_a_working_code(browser, second)


def test_another_browser_gets_no_answer_that_was_not_its_own(code_form):
    browser, load = code_form
    form, stranger = load(browser), strict_browser()
    stranger.get("/")
    form.send(browser)
    assert form.send(stranger).status_code == 403


@pytest.mark.sqlite  # It looks inside the cache in memory.
def test_the_kept_answer_is_encrypted():
    browser = strict_browser()
    form = form_at(browser, "/accounts/register/").filled(**TYPED)
    with patch.object(zlib, "compress", bytes):
        secrets = [code_in(form.send(browser)), browser.cookies["sessionid"].value]
    kept = [value for key, value in caches["default"]._cache.items() if "form:last" in key]
    assert kept
    assert [secret for secret in secrets if secret.encode() in b"".join(kept)] == []


def test_after_signing_out_a_copy_signs_nobody_in():
    browser = strict_browser()
    form = with_an_id(form_at(browser, "/accounts/register/").filled(**TYPED))
    form.send(browser)
    form_at(browser, "/", "/accounts/logout/").send(browser)

    assert form.send(browser).status_code == 403


@pytest.mark.parametrize("is_lost", [True, False])
@pytest.mark.parametrize(
    ("path", "action"),
    [("/", "/play/bot/"), ("/path/", "/path/1/"), ("/", "/play/friends/")],
)
def test_a_visitor_gets_one_guest_and_one_match(path, action, is_lost):
    browser = strict_browser()
    form = form_at(browser, path, action).filled(**TYPED)
    first, second = form.send(twin_of(browser) if is_lost else browser), form.send(browser)
    made = Room if action == "/play/friends/" else Match
    assert first.url == second.url == made.objects.get().get_absolute_url()
    assert get_user(browser) == User.objects.get()


def test_a_lost_answer_to_a_password_change_does_not_sign_the_player_out():
    browser = strict_browser(person())
    form = form_at(browser, "/accounts/password/").filled(**TYPED)
    form.send(twin_of(browser))
    assert "Your password is changed" in form.send(browser, follow=True).text
    assert get_user(browser).check_password(NEW_PASSWORD)


def test_a_lost_answer_to_deleting_the_account_is_told_again():
    browser = strict_browser(person())
    form = form_at(browser, "/accounts/delete/").filled(**TYPED)
    form.fields["sure"] = "on"
    form.send(twin_of(browser))
    assert "Your account is deleted" in form.send(browser, follow=True).text


def test_a_report_by_a_visitor_is_counted_once():
    browser, player = strict_browser(), person()
    form = form_at(browser, f"/report/{player.pk}/")
    form.fields["kind"] = "name"
    assert form.send(twin_of(browser)).text == form.send(browser).text
    assert get_user(browser).reports.count() == 1
    assert User.objects.count() == 2


def test_a_lost_answer_to_joining_by_htmx_seats_one_guest():
    browser, url = strict_browser(), waiting(person(), size=4).get_absolute_url()
    form = with_an_id(form_at(browser, url, f"{url}join/").filled(**TYPED))
    for one in (twin_of(browser), browser):
        assert form.send(one, headers={"HX-Request": "true"}).status_code == 200
    assert get_user(browser).seats.count() == 1
    assert User.objects.count() == 2


def test_a_typed_message_is_said_once_for_each_form_id():
    match = dealt(*(users := people(2)))
    browser, url = strict_browser(users[0]), f"{match.get_absolute_url()}chat/"
    browser.get("/")
    headers = {"HX-Request": "true", "X-CSRFToken": browser.cookies["csrftoken"].value}
    for form_id in (1, 1, 2):
        browser.post(url, {"text": "oink", "form_id": form_id}, headers=headers)
    assert ChatMessage.objects.count() == 2


def test_the_same_fields_from_a_newly_loaded_page_are_a_new_request():
    browser = strict_browser(person())
    for _ in range(2):
        form_at(browser, "/", "/play/bot/").send(browser)
    assert Match.objects.count() == 2


def test_a_form_works_again_after_another_one():
    browser = strict_browser(user := person())
    switch = form_at(browser, "/", "/accounts/switch/")
    for language in ("en", "fa", "en"):
        switch.filled(language=language).send(browser)
    assert User.objects.get(pk=user.pk).language == "en"


@pytest.mark.sqlite  # It moves the clock, which Redis does not follow.
@pytest.mark.parametrize(("has_an_id", "matches"), [(True, 1), (False, 2)])
def test_only_a_form_with_an_id_is_still_a_copy_a_minute_later(has_an_id, matches, time_machine):
    browser = strict_browser(person())
    form = form_at(browser, "/", "/play/bot/")
    form = with_an_id(form) if has_an_id else form
    form.send(browser)
    time_machine.move_to(timezone.now() + timedelta(minutes=1))
    form.send(browser)
    assert Match.objects.count() == matches


def test_a_rejected_form_is_judged_again():
    browser = strict_browser()
    form = form_at(browser, "/accounts/login/").filled(**TYPED)
    assert form.send(browser).status_code == 200
    person("sara")
    assert form.send(browser).status_code == 302


@pytest.mark.parametrize("path", ["/m/{}/move/", "/strip/", "/play/quick/suspend/"])
def test_moves_and_renewals_are_left_alone(path):
    match = dealt(*(users := people(2)))
    browser = strict_browser(users[0])
    form = form_at(browser, "/", "/play/bot/")._replace(action=path.format(match.code))
    with patch.object(resending, "cached") as cached:
        form.send(browser)
    cached.assert_not_called()


@pytest.mark.django_db(transaction=True)
def test_copies_that_arrive_at_once_share_one_answer():
    browser = strict_browser()
    form = form_at(browser, "/accounts/register/").filled(**TYPED)
    twins = [twin_of(browser) for _ in range(4)]
    answers = form.send_at_once(twins)
    assert all(map(has_a_working_code, twins, answers))
    assert User.objects.count() == 1


@pytest.mark.django_db(transaction=True)
def test_copies_hold_no_thread_while_the_first_hangs_and_do_not_wait_long(monkeypatch):
    monkeypatch.setattr(resending, "PAUSES", (0.5, 0))
    monkeypatch.setattr(lanes.REQUESTS, "max_wait", 0.4)  # Sleeping threads would fill the lane.
    browser, play_bot = strict_browser(person()), tables.play_bot
    form, began, gave_up = form_at(browser, "/", "/play/bot/"), Event(), Event()
    monkeypatch.setattr(
        tables, "play_bot", lambda **how: began.set() or (gave_up.wait(20) and play_bot(**how))
    )

    async def send():
        first = asyncio.create_task(form.send_by_asgi(twin_of(browser)))
        await asyncio.to_thread(began.wait, 20)
        copies = await asyncio.gather(*(form.send_by_asgi(twin_of(browser)) for _ in range(6)))
        gave_up.set()
        return [await first, *copies]

    first, *copies = async_to_sync(send)()
    assert [answer.status_code for answer in (first, *copies)] == [302] + [503] * 6
    assert all("could not do that just now" in answer.text for answer in copies)  # Not "busy".
    assert form.send(browser).url == Match.objects.get().get_absolute_url()
