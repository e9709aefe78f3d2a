from datetime import timedelta
from unittest.mock import patch

import pytest
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db import OperationalError
from django.db.models import QuerySet
from django.utils import timezone

from accounts import sessions
from accounts.models import User
from tests.matches import person
from tests.queries import queries_for

pytestmark = pytest.mark.django_db
DAY, YEAR = timedelta(days=1), timedelta(days=365)


@pytest.fixture
def table(client, time_machine):
    """The path of a new guest's match."""
    time_machine.move_to("2027-03-21 09:00 +0000", tick=False)
    return client.post("/play/bot/").url


def who(client):
    return client.get("/").wsgi_request.user


def expiry():
    return Session.objects.get().expire_date


def test_a_guest_is_kept_for_a_year_from_the_last_visit(client, table, time_machine):
    guest = User.objects.get()
    for _ in range(3):
        time_machine.shift(YEAR - DAY)
        assert who(client) == guest
    time_machine.shift(YEAR + DAY)
    assert who(client).is_anonymous


def test_the_renewed_cookie_is_like_the_first(client, table, time_machine, settings):
    settings.SESSION_COOKIE_SECURE = True
    first = dict(client.cookies["sessionid"]) | {"secure": True, "expires": ""}
    time_machine.shift(DAY)
    renewed = client.get(table).cookies["sessionid"]
    assert (renewed.value, expiry()) == (Session.objects.get().pk, timezone.now() + YEAR)
    assert dict(renewed) | {"expires": ""} == first


def test_renewing_costs_one_write_a_day_and_no_read(client, table, time_machine):
    def session_queries():
        made = queries_for(client, "/rules/")
        return [query.split()[0] for query in made if "django_session" in query]

    time_machine.shift(DAY - timedelta(minutes=1))
    assert session_queries() == ["SELECT"]
    time_machine.shift(timedelta(minutes=1))
    assert session_queries() == ["SELECT", "UPDATE"]
    assert session_queries() == ["SELECT"]


def test_what_a_page_asks_for_by_itself_never_sets_the_cookie(client, table, time_machine):
    before = expiry()
    time_machine.shift(2 * DAY)
    for answer in (
        client.get(f"{table}poll/"),
        client.get(table, headers={"HX-Request": "true"}),
        client.get("/healthz"),
    ):
        assert "sessionid" not in answer.cookies
    assert expiry() == before


def test_a_page_that_a_sign_in_overtakes_leaves_the_new_cookie_alone(client, table, time_machine):
    time_machine.shift(2 * DAY)
    renew = sessions.SessionStore.renew

    def after_the_session_ended(session):
        Session.objects.all().delete()
        return renew(session)

    with patch.object(sessions.SessionStore, "renew", after_the_session_ended):
        page = client.get(table)
    assert (page.status_code, "sessionid" in page.cookies) == (200, False)
    assert not Session.objects.exists()


def test_on_a_full_disk_the_page_is_served_all_the_same(client, table, time_machine):
    time_machine.shift(2 * DAY)
    with patch.object(QuerySet, "update", side_effect=OperationalError):
        page = client.get("/rules/")
    assert (page.status_code, "sessionid" in page.cookies) == (200, False)


def test_sessions_that_djangos_own_store_signed_are_still_read():
    stored = db.SessionStore()
    stored["pig"] = "muddy"
    stored.create()
    assert sessions.SessionStore(stored.session_key)["pig"] == "muddy"


def test_a_session_that_names_djangos_own_backend_still_signs_in(client):
    client.force_login(sara := person(), backend="django.contrib.auth.backends.ModelBackend")
    assert who(client) == sara


def test_an_inactive_users_session_signs_nobody_in(client):
    client.force_login(person(is_active=False))
    assert who(client).is_anonymous


def test_an_expired_session_signs_nobody_in(client):
    client.force_login(person())
    Session.objects.update(expire_date=timezone.now())
    assert who(client).is_anonymous
