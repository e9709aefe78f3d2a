"""Names, recovery codes and passwords, as people and their password managers enter them."""

import hashlib
import re
import unicodedata

import pytest
from django.contrib.auth import get_user
from django.test import Client
from django.urls import reverse

from accounts import guard, services
from tests.matches import PASSWORD, as_user, person

pytestmark = pytest.mark.django_db


def sign_in(name, password=PASSWORD):
    client = Client()
    client.post("/accounts/login/", {"username": name, "password": password})
    return get_user(client)


def recover(name, code):
    client, new = Client(), {"password1": "a-new-puddle", "password2": "a-new-puddle"}
    client.post("/accounts/recover/", {"username": name, "code": code, **new})
    return get_user(client)


@pytest.mark.parametrize("typed", ["ارش", "@آرش", "آرش."])
def test_a_near_spelling_signs_in_and_recovers(typed):
    user = person("آرش")
    assert sign_in(typed) == user
    assert recover(typed, services.issue_recovery_code(user=user)) == user


def test_guesses_under_every_spelling_count_together():
    person("آرش")
    for _ in range(guard.FREE_TRIES + 1):
        sign_in("ارش", "a wrong guess")
    assert not sign_in("آرش").is_authenticated


def test_a_recovery_code_is_one_number_to_the_bidi_algorithm():
    code = services.issue_recovery_code(user=person())
    # Rule W4 of UAX #9 joins digits across a single common separator, in text of any direction.
    assert re.fullmatch(r"(EN)+(CS(EN)+)*", "".join(map(unicodedata.bidirectional, code)))


@pytest.mark.parametrize(
    ("typed", "works"),
    [
        ("1111-2222-3333-4444-5678", True),
        ("۵۶۷۸-۴۴۴۴-۳۳۳۳-۲۲۲۲-۱۱۱۱", True),
        ("کد خوکی: ۱۱۱۱٫۲۲۲۲٫۳۳۳۳٫۴۴۴۴٫۵۶۷۸", True),
        ("2222-1111-3333-4444-5678", False),
    ],
)
def test_an_old_code_works_as_it_was_issued_or_as_it_was_displayed(typed, works):
    user = person(recovery_hash=hashlib.sha256(b"11112222333344445678").hexdigest())
    assert (recover(user.username, typed) == user) == works


@pytest.mark.parametrize(
    "page",
    [
        "accounts:change_password",
        "accounts:new_recovery_code",
        "delete_account",
        "admin:second_factor",
    ],
)
def test_a_password_form_names_the_account_for_password_managers(page):
    text = as_user(person("سارا", is_staff=True)).get(reverse(page)).text
    assert re.findall(r'value="([^"]*)" autocomplete="username"', text) == ["سارا"]


@pytest.mark.parametrize(
    "pasted", ["Sara12 {}", "سارا۱۳۹۰\n{}", "{} Sara12", "Khouki, 2026-12-25. " * 3 + "Sara12: {}."]
)
def test_a_recovery_code_is_found_among_other_digits(pasted):
    user = person("Sara12")
    old, code = (services.issue_recovery_code(user=user) for _ in range(2))
    assert not recover("Sara12", pasted.format(old)).is_authenticated
    assert recover("Sara12", pasted.format(code)) == user


def test_a_name_with_an_urdu_letter_signs_in_from_a_persian_keyboard():
    user = person("علے")
    assert sign_in("علی") == user
