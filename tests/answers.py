"""Looks at every page, fragment, file and socket message for what no reader should ever see.

The middleware runs in the tests' own process and in the servers that they start. It writes what
it finds to a file, and the fixture `answers_are_clean` fails the test that was running.
"""

import os
import re
from functools import cache
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from channels.generic.websocket import AsyncWebsocketConsumer

FINDINGS = "TEST_FINDINGS_FILE"  # An environment variable, so that servers inherit it.
FLAWS = {
    "an object's address": re.compile(r" at [0۰]x[0-9a-f۰-۹]{4,}"),
    "an object's repr": re.compile(
        r"(?:<|&lt;)(?:\w*QuerySet \[|(?:class|function|bound method|generator object) )"
        r"|(?:<|&lt;)[A-Z][\w.]+: [^<>\n]*?(?:>|&gt;)| object \(\d+\)"
    ),
    "a bare None": re.compile(r"None\b(?<!\wNone)"),
    "a template marker": re.compile(r"\{\{ *[\w\"']|\{% *\w|\{# "),
    "a format marker": re.compile(r"%\(\w+\)[sd]|%[sd]\b(?<!\d%.)|\{(?<!\$\{)(?:[a-z_]*|\d)\}"),
}


def flaws_in(text):
    """Each flaw as (what it is, the text itself, the text around it)."""
    return [
        (name, found[0], text[max(found.start() - 60, 0) : found.end() + 60])
        for name, pattern in FLAWS.items()
        for found in pattern.finditer(text)
    ]


def look_at(content, where):
    if isinstance(content, bytes) and content.startswith(b"PK\3\4"):  # Such as a spreadsheet.
        with ZipFile(BytesIO(content)) as archive:
            content = b"\n".join(map(archive.read, archive.namelist()))
    text = content.decode(errors="replace") if isinstance(content, bytes) else content
    if flaws := flaws_in(text)[:20]:
        with Path(os.environ[FINDINGS]).open("a") as file:
            for name, flaw, around in flaws:
                print(ascii(flaw), f"is {name} in {where[:100]!a}: {around!r}", file=file)


def take_findings():
    file = Path(os.environ[FINDINGS])
    findings = file.read_text().splitlines() if file.exists() else []
    file.unlink(missing_ok=True)
    return findings


def watch_answers(middleware):
    """Adds the middleware to the site's, at the last place where answers are not compressed."""
    place = middleware.index("django.middleware.gzip.GZipMiddleware") + 1
    middleware.insert(place, f"{__name__}.look_at_responses")


def look_at_responses(get_response):
    def middleware(request):
        response = get_response(request)
        look_at(response.get("Location", "") + response.get("HX-Redirect", ""), request.path)
        if response.streaming:
            response.streaming_content = _looked_at(response.streaming_content, request.path)
        elif not response.get("Content-Type", "").endswith("javascript"):
            look_at(response.content, request.path)
        return response

    look_at_socket_messages()
    return middleware


@cache
def look_at_socket_messages():
    send = AsyncWebsocketConsumer.send

    async def look_and_send(consumer, text_data=None, bytes_data=None, close=False):
        look_at(text_data or bytes_data or "", consumer.scope["path"])
        await send(consumer, text_data, bytes_data, close)

    AsyncWebsocketConsumer.send = look_and_send


def _looked_at(chunks, where):
    for chunk in chunks:
        look_at(chunk, where)
        yield chunk
