import pytest
from django.test import Client

from tests.matches import PASSWORD, person

pytestmark = pytest.mark.django_db


def sign_in(browser):
    browser.post("/accounts/login/", {"username": "sara", "password": PASSWORD})
    return browser


def switch(browser, **chosen):
    browser.post("/accounts/switch/", chosen)


def looks(browser):
    page = browser.get("/rules/")
    return page["Content-Language"], page.context["theme"]


@pytest.fixture
def phone():
    person("sara")
    return sign_in(Client())


def test_signing_in_again_brings_what_was_saved_meanwhile(phone):
    phone.post("/accounts/logout/")
    switch(sign_in(Client()), language="en", theme="dark")
    assert looks(sign_in(phone)) == ("en", "dark")


def test_a_browser_that_is_still_signed_in_follows_with_its_next_page(phone):
    switch(laptop := sign_in(Client()), language="en", theme="dark")
    assert looks(phone) == looks(phone) == ("en", "dark")
    switch(phone, language="fa")
    assert looks(phone) == looks(laptop) == ("fa", "dark")


def test_a_choice_made_while_signed_out_stays_and_the_rest_is_the_accounts(phone):
    phone.post("/accounts/logout/")
    switch(sign_in(Client()), theme="dark")
    for browser in (phone, Client()):
        switch(browser, language="en")
        assert looks(sign_in(browser)) == ("en", "dark")


def test_large_text_is_open_to_anyone_and_follows_an_account(phone):
    def is_large(browser):
        return 'class="large">' in browser.get("/rules/").text

    visitor = Client()
    assert not is_large(visitor)
    switch(visitor, text_size="large")
    assert is_large(visitor)
    assert visitor.post("/accounts/switch/", {"text_size": "huge"}).status_code == 400

    switch(sign_in(Client()), text_size="large")
    assert is_large(phone)
