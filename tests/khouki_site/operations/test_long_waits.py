"""No connection is kept out of PostgreSQL's pool while something slow happens."""

import subprocess
from unittest.mock import patch

import pytest
from asgiref.sync import async_to_sync
from asgiref.testing import ApplicationCommunicator
from django.conf import settings
from django.contrib.auth import hashers
from django.db import connection
from django.utils.module_loading import import_string

from accounts import services
from games.review import queue, worker
from khouki_site import settings as real_settings
from khouki_site.operations.handler import LaneHandler
from tests.finished import ended_after
from tests.matches import PASSWORD, as_user, people, person
from tests.servers import session_of

pytestmark = [pytest.mark.cluster, pytest.mark.django_db(transaction=True)]
NEW = {"password1": "new-mud-5432", "password2": "new-mud-5432"}


def noting_the_connection(held, slow):
    def call(*arguments, **options):
        held.append(connection.connection is not None)
        return slow(*arguments, **options)

    return call


@pytest.mark.parametrize(
    ("path", "signed_in", "form"),
    [
        ("/accounts/register/", False, {"username": "Bob", **NEW}),
        ("/accounts/login/", False, {"username": "Ann", "password": PASSWORD}),
        ("/accounts/login/", False, {"username": "Ann", "password": "wrong"}),
        ("/accounts/login/", False, {"username": "Nobody", "password": PASSWORD}),
        ("/accounts/recover/", False, {"username": "Ann", **NEW}),
        ("/accounts/password/", True, {"password": PASSWORD, **NEW}),
        ("/accounts/recovery-code/", True, {"password": PASSWORD}),
        ("/accounts/delete/", True, {"password": PASSWORD, "sure": "on"}),
        ("/admin/second-factor/", True, {"password": PASSWORD, "code": "123456"}),
    ],
)
def test_a_password_is_hashed_without_a_connection(path, signed_in, form):
    (real,) = real_settings.PASSWORD_HASHERS
    assert isinstance(hashers.get_hasher(), import_string(real))
    ann, held = person("Ann", is_staff="admin" in path), []
    if "recover/" in path:
        form = form | {"code": services.issue_recovery_code(user=ann)}
    browser = as_user(ann if signed_in else None)

    with patch.object(hashers, "pbkdf2", noting_the_connection(held, hashers.pbkdf2)):
        browser.post(path, form)
    assert set(held) == {False}


def test_a_review_is_waited_for_without_a_connection(monkeypatch):
    match, held = ended_after(2, *people(2)), []
    queue.ask_for(match=match, asker="127.0.0.1")
    monkeypatch.setattr(worker, "HEARTBEAT", 0.05)
    monkeypatch.setattr(worker, "MOST_HEARTBEATS", 5000)
    wait = noting_the_connection(held, subprocess.Popen.communicate)
    monkeypatch.setattr(subprocess.Popen, "communicate", wait)
    worker.work_through_queue()
    assert queue.result_of(match)
    assert len(held) > 1  # So the claim was renewed in between.
    assert not any(held)


def test_a_download_is_sent_without_a_connection():
    ann, bob = people(2)
    for _ in range(3):
        ended_after(2, ann, bob)
    cookie = f"{settings.SESSION_COOKIE_NAME}={session_of(ann)}".encode()
    connection.close()
    pool, lent_at_each_line = connection.pool, []

    async def noting_the_pool(scope, receive, send):
        async def note(message):
            if message.get("body"):
                lent_at_each_line.append(lent())
            await send(message)

        await LaneHandler()(scope, receive, note)

    def lent():
        return taken.call_count - returned.call_count

    async def download():
        headers = [(b"host", b"localhost"), (b"cookie", cookie)]
        scope = {"type": "http", "method": "GET", "path": "/replays/mine.jsonl", "headers": headers}
        client = ApplicationCommunicator(noting_the_pool, scope)
        await client.send_input({"type": "http.request"})
        await client.wait(60)

    with (
        patch.object(pool, "getconn", wraps=pool.getconn) as taken,
        patch.object(pool, "putconn", wraps=pool.putconn) as returned,
    ):
        async_to_sync(download)()
    assert taken.call_count > 3
    assert lent_at_each_line == [0, 0, 0]
