import pytest
from django.test import Client
from django.utils import timezone

from tests.matches import PASSWORD, person

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def sara(time_machine):
    time_machine.move_to(timezone.now(), tick=False)
    return person("سارا")


def attempt(password="wrong", *, name="سارا", address="10.0.0.1", browser=None):
    fields = {"username": name, "password": password}
    response = (browser or Client()).post("/accounts/login/", fields, REMOTE_ADDR=address)
    if response.status_code == 302:
        return "in"
    return "wait" if "آرام‌تر" in response.text else "wrong"


def test_after_five_wrong_tries_each_brings_a_longer_wait(time_machine):
    assert [attempt() for _ in range(6)] == ["wrong"] * 5 + ["wait"]
    time_machine.shift(2.1)
    assert attempt(name="سـارا") == "wrong"
    time_machine.shift(2.1)
    assert attempt(PASSWORD) == "wait"
    time_machine.shift(2.1)
    assert attempt(PASSWORD) == "in"


def test_a_stranger_elsewhere_cannot_lock_the_owner_out():
    for stranger in range(30):
        attempt(address=f"10.0.1.{stranger}")
    assert [attempt(address="10.0.2.1") for _ in range(2)] == ["wrong", "wait"]
    assert attempt(PASSWORD) == "in"


def test_a_stranger_behind_the_same_address_cannot_lock_out_the_owners_browser(client):
    attempt(PASSWORD, browser=client)
    client.post("/accounts/logout/")
    assert [attempt() for _ in range(6)][-1] == "wait"
    assert attempt(PASSWORD, browser=client) == "in"


def test_an_address_that_guesses_at_many_accounts_is_slowed_but_not_locked(time_machine):
    answers = [attempt(name=f"victim{number}") for number in range(102)]
    assert answers == ["wrong"] * 101 + ["wait"]
    time_machine.shift(2.1)
    assert attempt(PASSWORD) == "in"


def test_guesses_at_a_recovery_code_are_slowed_too(client):
    fields = {"username": "سارا", "code": "1", "password1": "x" * 9, "password2": "x" * 9}
    pages = [client.post("/accounts/recover/", fields).text for _ in range(6)]
    assert ["آرام‌تر" in page for page in pages] == [False] * 5 + [True]
