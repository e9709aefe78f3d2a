"""Record files, as people upload them."""

import json
from dataclasses import replace
from functools import cache

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from games.rules import CLASSIC, MOVE_LIMIT, Exchange, FairShuffle, Game
from tests.games.rules.positions import SEED, record_of
from tests.probes import CSRF, Answer


def as_file(content):
    if not isinstance(content, bytes):
        content = json.dumps(content, ensure_ascii=False).encode()
    return SimpleUploadedFile("match.json", content)


@cache
def longest_record():
    """As long as any that the site writes: whole hands are exchanged until the move limit."""
    games = [Game.deal(seats=6, first=0, shuffle=FairShuffle(SEED), ruleset=CLASSIC)]
    while not (game := games[-1]).over:
        games.append(game.after(Exchange(game.hands[game.turn])))
    record = record_of(games)
    noted = (replace(made, at="2026-12-25T08:00:04.120+00:00", by="clock") for made in record.moves)
    assert len(record.moves) == MOVE_LIMIT
    return json.dumps(replace(record, moves=tuple(noted)).to_json(), ensure_ascii=False).encode()


def upload(http, content, path="/replays/open/", **headers):
    """Send a file over this connection to a real server, in English."""
    headers |= {
        "Content-Type": MULTIPART_CONTENT,
        "Cookie": f"django_language=en; csrftoken={CSRF}",
        "X-CSRFToken": CSRF,
    }
    try:
        http.request(
            "POST", path, encode_multipart(BOUNDARY, {"record": as_file(content)}), headers
        )
        response = http.getresponse()
        return Answer(response.status, response.read().decode(), response.headers)
    finally:
        http.close()
