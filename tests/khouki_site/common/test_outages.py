"""Wherever in a request the database fails, the answer is "try again"."""

from contextlib import contextmanager
from itertools import count

import pytest
from django.db import OperationalError, connection
from django.http import HttpResponse
from django.template import Context, Template
from django_htmx.middleware import HtmxMiddleware

from accounts.models import User
from khouki_site.common.middleware import RefusalMiddleware
from tests.matches import PASSWORD, dealt, person

pytestmark = pytest.mark.django_db(transaction=True)


@contextmanager
def away_after(number):
    """The database answers this many queries. Gives a list, which collects those that fail."""
    queries, failed = count(), []

    def execute(run, sql, *arguments):
        if next(queries) >= number:
            failed.append(sql)
            with connection.wrap_database_errors:
                raise connection.Database.OperationalError("database or disk is full")
        return run(sql, *arguments)

    connection.errors_occurred = False
    with connection.execute_wrapper(execute):
        yield failed


@pytest.mark.parametrize("path", ["/", "/m/{code}/", "/m/{code}/poll/", "/accounts/login/"])
def test_the_database_may_go_away_at_any_query_of_a_request(client, path):
    user = person()
    path = path.format(code=dealt(user, bots=1).code)
    client.raise_request_exception = False
    client.cookies["django_language"] = "en"
    tables = ""
    for number in count():
        client.force_login(user)
        with away_after(number) as failed:
            if "login" in path:
                answer = client.post(path, {"username": user.username, "password": PASSWORD})
            else:
                answer = client.get(path)
        if not failed:
            break
        tables += failed[0]
        assert answer.status_code == 503, failed
        assert "Nothing is lost: try again" in answer.text
    assert answer.status_code < 400
    assert "django_session" in tables


def test_a_failure_that_a_template_swallows_is_no_page_with_parts_missing(rf):
    template = Template("{% if True and users.exists %}Players{% endif %}")
    page = RefusalMiddleware(
        lambda request: HttpResponse(template.render(Context({"users": User.objects})))
    )
    with away_after(0):
        assert HtmxMiddleware(page)(rf.get("/")).status_code == 503


def test_a_fault_in_the_code_is_not_passed_off_as_an_outage(client, monkeypatch):
    client.raise_request_exception = False
    for error, status in [(KeyError, 500), (OperationalError, 503)]:

        def fail(request, error=error):
            raise error

        monkeypatch.setattr("khouki_site.common.middleware.client_address", fail)
        assert client.get("/").status_code == status
