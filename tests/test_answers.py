"""The check of every answer finds what it is for, wherever it leaves the server."""

import pytest
from django.db.models.expressions import DatabaseDefault
from django.utils.html import escape

from accounts.models import User
from games.matches import endings
from games.models import Seat
from khouki_site.common.persian import local_digits
from tests import answers
from tests.matches import dealt, person

FLAWED = [
    escape(DatabaseDefault("")),
    local_digits(object()),
    escape(User.objects.none()),
    escape([Seat(given_name="Sara")]),
    escape("".upper.__class__),
    "<b>None</b>",
    '<a href="/m/None/">',
    "امتیاز: None",
    "{{ name }}",
    "{% translate",
    "{# a comment",
    "%(name)s won",
    "%s won",
    "{owner}'s barn",
    "{} won",
]
SOUND = [
    "Nonetheless",
    "display: none",
    '{"a": {"b": null}}',
    "100%s",
    "/%D8%B3/",
    "<b>Note: a</b>",
]


def test_it_tells_flaws_from_ordinary_text():
    assert [text for text in FLAWED if not answers.flaws_in(text)] == []
    assert [text for text in SOUND if answers.flaws_in(text)] == []


@pytest.mark.django_db
def test_it_sees_pages_and_streamed_files(client):
    match = dealt(user := person("None"), person())
    endings.end_by_moderator(match_id=match.pk)
    client.force_login(user)
    for path in (match.get_absolute_url(), "/replays/mine.jsonl"):
        client.get(path, headers={"Accept-Encoding": "gzip"}).getvalue()
        assert f"a bare None in '{path}'" in answers.take_findings()[0]


def test_it_sees_a_real_servers_socket_messages(server):
    match = dealt(person("None"), person())
    socket = server.socket(match)
    socket.until("None")
    socket.close()
    server.kill()
    assert f"a bare None in '/ws/m/{match.code}/'" in answers.take_findings()[0]
