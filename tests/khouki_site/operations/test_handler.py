"""Requests that no browser sends, on a real server."""

import asyncio
import socket
from http.client import HTTPResponse

import pytest
from asgiref.sync import async_to_sync
from channels.testing import HttpCommunicator

from khouki_site.operations.handler import MOST_LARGE_BODIES, LaneHandler
from tests.inputs.shapes import DEAR_HEADERS
from tests.probes import CSRF, ask

PART = "--x\r\nContent-Disposition: form-data; {}\r\n\r\na\r\n--x--\r\n"
MULTIPART, FORM = "multipart/form-data; boundary=x", "application/x-www-form-urlencoded"
MALFORMED = [
    ("Content-Type: text/plain; a*=bogus''%41", ""),
    (f"Content-Type: {FORM}; charset=hex", "a=%41"),
    (f"Content-Type: {FORM}; charset=idna", "a=%41"),
    (f"Content-Type: {MULTIPART}; charset=hex", PART.format('name="a"')),
    (f"Content-Type: {MULTIPART}; charset=rot13", PART.format('name="a"')),
    (f"Content-Type: {MULTIPART}; charset=utf-7", PART.format('name="a"')),
    ("Content-Type: multipart/form-data", "a"),
    (f"Content-Type: {FORM}", "a=" + "1" * 70_000),
    ("Host: bad_host!", ""),
]


def send(server, head, body=""):
    connection = socket.create_connection(("127.0.0.1", server.port), timeout=30)
    host = "" if "Host:" in head else "Host: 127.0.0.1\r\n"
    cookie = f"Cookie: django_language=en; csrftoken={CSRF}\r\nX-CSRFToken: {CSRF}"
    connection.sendall(
        f"POST /play/bot/ HTTP/1.1\r\n{host}{cookie}\r\n{head}\r\n\r\n{body}".encode()
    )
    return connection


def answer_on(connection):
    with connection, HTTPResponse(connection) as response:
        response.begin()
        return response.status, response.read().decode()


def test_a_malformed_request_gets_a_400_and_leaves_nothing_in_the_log(server):
    log = server.log
    for header, body in MALFORMED:
        status, text = answer_on(send(server, f"{header}\r\nContent-Length: {len(body)}", body))
        assert (status, "could not understand" in text) == (400, True), (header, text)
    odd_part = PART.format("name*=bogus''%41")
    head = f"Content-Type: {MULTIPART}\r\nContent-Length: {len(odd_part)}"
    assert answer_on(send(server, head, odd_part))[0] < 500
    assert server.log == log


def test_headers_that_are_slow_to_parse_are_refused_before_django_sees_them(server):
    for head in DEAR_HEADERS.values():
        assert answer_on(send(server, head)) == (400, "")


def test_headers_are_taken_up_to_their_limits(server):
    def heads(over):
        yield "Content-Type: " + f"{FORM}; a=".ljust(256 + over, "a")
        yield "X-Path: " + "\\" * (100 + over)
        yield f"X-A: {'a' * 8000}\r\nX-B: {'b' * (8000 + 400 * over)}"

    assert [answer_on(send(server, head))[0] for head in heads(over=0)] == [302] * 3
    assert [answer_on(send(server, head))[0] for head in heads(over=1)] == [400] * 3


def test_a_form_may_have_40_fields_and_64_kb(server):
    def status(fields, size):
        body = "&".join(["a=1"] * fields).ljust(size, "1")
        return answer_on(send(server, f"Content-Type: {FORM}\r\nContent-Length: {size}", body))[0]

    assert [status(40, 65_536), status(41, 65_536), status(40, 65_537)] == [302, 400, 400]


def test_a_huge_body_is_refused_before_it_is_read(server):
    status, text = answer_on(send(server, "Content-Length: 100000000", "a=1"))
    assert (status, "could not understand" in text) == (400, True)

    endless = send(server, "Transfer-Encoding: chunked")
    with endless, pytest.raises(ConnectionError):  # noqa: PT012
        for _ in range(10_000):
            endless.sendall(b"2710\r\n" + b"a" * 10_000 + b"\r\n")
    assert ask(server, "/rules/").status == 200


def test_a_small_chunked_body_is_read(server):
    head = f"Content-Type: {FORM}\r\nTransfer-Encoding: chunked"
    assert answer_on(send(server, head, "6\r\nsize=3\r\n0\r\n\r\n"))[0] == 302


@pytest.mark.django_db(transaction=True)
def test_only_a_few_large_bodies_wait_at_once():
    async def statuses(count):
        sent = [HttpCommunicator(handler, "POST", "/replays/open/", body) for _ in range(count)]
        answers = await asyncio.gather(*(one.get_response(timeout=30) for one in sent))
        return [answer["status"] for answer in answers]

    handler, body = LaneHandler(), b"a" * 100_000
    assert async_to_sync(statuses)(MOST_LARGE_BODIES + 4).count(503) == 4
    assert 503 not in async_to_sync(statuses)(MOST_LARGE_BODIES)
