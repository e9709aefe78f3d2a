import pytest
from django.test import Client

from tests.matches import as_user, person

pytestmark = pytest.mark.django_db


def test_it_is_the_same_for_everyone():
    path = "/service-worker.js"
    assert as_user(person()).get(path).text == Client().get(path).text


@pytest.mark.parametrize(("cookie", "value"), [("django_language", "en"), ("theme", "dark")])
def test_the_worker_changes_with_the_page_that_it_keeps(client, cookie, value):
    before = client.get("/service-worker.js").text
    client.cookies[cookie] = value
    assert client.get("/service-worker.js").text != before
