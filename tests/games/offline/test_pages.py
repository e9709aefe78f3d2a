import re

import pytest
from django.templatetags.static import static
from django.test import Client

from games.offline import views
from tests.matches import as_user, person

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("path", ["/offline/", "/offline/waiting/", "/khouki.html"])
def test_it_is_the_same_for_everyone(path):
    assert as_user(person()).get(path).text == Client().get(path).text


def test_the_page_lists_the_files_that_its_styles_and_scripts_need(client):
    listed = client.get("/offline/").text.rpartition("Files:")[2].split()
    indirect = ["art/card-bird.svg", "fonts/Vazirmatn-Black.woff2", "exported/expert.js"]
    assert {*map(static, indirect), static("js/table/selection.js")} <= set(listed)
    assert static("js/connection.js") not in listed


def test_the_waiting_page_needs_only_its_own_pictures(client):
    named = set(re.findall(r"/static/(?:art|fonts)/([\w-]+)", client.get("/offline/waiting/").text))
    assert named == {"logo", "lost", "icons"}


@pytest.mark.parametrize("language", ["fa", "en"])
def test_the_single_file_is_a_small_download_that_needs_no_other(client, language):
    client.cookies["django_language"] = language
    response = client.get("/khouki.html")
    assert response["Content-Disposition"] == 'attachment; filename="khouki.html"'
    assert len(response.content) <= 1_500_000
    assert f'<html lang="{language}"' in response.text
    addresses = set(re.findall(r' (?:href|src|action)=\\?"(?!data:|#)([^"\\]*)', response.text))
    assert addresses == {"http://testserver/"}
    assert "/static/" not in response.text
    assert "SIL OPEN FONT LICENSE" in response.text


def test_the_single_file_says_where_the_site_is(client, settings):
    assert "http://one.example/" in client.get("/khouki.html", HTTP_HOST="one.example").text
    settings.PUBLIC_URL = "https://khouki.example"
    page = client.get("/khouki.html", HTTP_HOST="two.example").text
    assert ("https://khouki.example/" in page, "one.example" in page) == (True, False)


def test_downloads_are_limited(client):
    views.DOWNLOADS.increment("127.0.0.1", views.DOWNLOADS.count - 1)
    assert [client.get("/khouki.html").status_code for _ in range(2)] == [200, 429]
