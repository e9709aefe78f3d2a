import pytest
from django.test import Client

from tests.matches import as_user, person

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("path", ["/offline/", "/service-worker.js"])
def test_it_is_the_same_for_everyone(path):
    assert as_user(person()).get(path).text == Client().get(path).text


@pytest.mark.parametrize(("cookie", "value"), [("django_language", "en"), ("theme", "dark")])
def test_the_worker_changes_with_the_page_that_it_keeps(client, cookie, value):
    before = client.get("/service-worker.js").text
    client.cookies[cookie] = value
    assert client.get("/service-worker.js").text != before


def test_files_without_a_hash_in_their_names_are_not_kept(client, settings):
    assert "/static/art/barn." in client.get("/service-worker.js").text
    settings.DEBUG = True
    assert "/static/art/barn." not in client.get("/service-worker.js").text
