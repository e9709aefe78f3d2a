from unittest.mock import patch

import pytest
from django.test import Client

from accounts.models import User
from tests.matches import as_user, person
from tests.rooms import gathered

pytestmark = pytest.mark.django_db


def test_pages_are_persian_whatever_the_browser_asks_for(client):
    assert '<html lang="fa" dir="rtl">' in client.get("/", headers={"Accept-Language": "en"}).text


def test_the_switch_makes_them_english_and_comes_back_to_the_page(client):
    page = client.post("/accounts/switch/", {"language": "en", "next": "/rules/"}, follow=True)
    assert '<html lang="en" dir="ltr">' in page.text
    assert "How to play" in page.text


def test_signing_in_from_the_header_comes_back_to_the_page(client):
    assert 'href="/accounts/login/?next=/rules/"' in client.get("/rules/").text


def test_merely_loading_pages_makes_no_user(client):
    for path in ("/", "/rules/", "/play/friends/", "/lobby/", "/accounts/register/"):
        assert client.get(path).status_code == 200
    assert not User.objects.exists()


@pytest.mark.parametrize(("language", "words"), [("fa", "پیدا نشد"), ("en", "not here")])
def test_a_missing_page_is_translated(client, language, words):
    client.cookies["django_language"] = language
    response = client.get("/m/nosuchtable/")
    assert (response.status_code, words in response.text) == (404, True)


def test_a_crash_gets_a_translated_page():
    with patch("games.lobby.broadcast.render_lobby", side_effect=RuntimeError):
        response = Client(raise_request_exception=False).get("/")
    assert (response.status_code, "خراب شد" in response.text) == (500, True)


def test_a_form_without_its_token_gets_a_translated_page():
    response = Client(enforce_csrf_checks=True).post("/play/bot/")
    assert (response.status_code, "کوکی" in response.text) == (403, True)


@pytest.mark.parametrize("path", ["/", "/accounts/login/", "/nowhere/"])
def test_every_page_allows_only_its_own_files(client, path):
    policy = client.get(path)["Content-Security-Policy"]
    assert policy.startswith("default-src 'self';")
    assert "unsafe" not in policy


def test_the_site_can_be_added_to_a_home_screen(client):
    assert 'rel="manifest"' in client.get("/").text
    manifest = client.get("/manifest.webmanifest").json()
    assert (manifest["name"], manifest["scope"]) == ("خوکی", "/")
    assert manifest["display"] == "standalone"  # Or iOS offers no push.
    assert [icon["sizes"] for icon in manifest["icons"]] == ["192x192", "512x512"]


def test_the_manifest_is_in_the_readers_language(client):
    client.cookies["django_language"] = "en"
    assert 'webmanifest" crossorigin="use-credentials">' in client.get("/").text
    manifest = client.get("/manifest.webmanifest").json()
    assert (manifest["name"], manifest["dir"]) == ("Khouki", "ltr")


def test_a_page_with_no_form_still_sets_the_cookie_that_its_buttons_need(db):
    room = gathered(host := person(), person())
    assert "csrftoken" in as_user(host).get(room.get_absolute_url()).cookies
